"""Players: whatever chooses moves. None of them needs PyTorch."""
