"""The commands: thin calls into the public API, and how their results look."""
