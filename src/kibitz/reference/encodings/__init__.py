"""What the published networks read."""
