"""Games that players make for a network to learn from: a teacher's, and its own."""
