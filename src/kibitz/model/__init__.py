"""The .kibitz file, inference and evaluation. None of it needs PyTorch."""
