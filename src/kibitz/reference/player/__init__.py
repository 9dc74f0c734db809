"""`mode=value`: a few plies of minimax over a value head."""
