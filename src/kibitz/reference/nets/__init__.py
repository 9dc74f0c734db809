"""The published networks, and the recipes that they were trained by."""
