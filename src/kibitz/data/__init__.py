"""Datasets: choosing games, removing repeats, splitting, and drawing batches."""
