"""PLAYER text, and so whatever it can name."""
