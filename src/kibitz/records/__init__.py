"""Finding, decoding, reading and writing game files."""
