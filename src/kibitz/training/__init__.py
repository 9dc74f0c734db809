"""The training loop, its optimiser and checkpoints, and export to a model file."""
