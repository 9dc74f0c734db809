"""Encodings: positions as a network sees them. The same code serves training and play."""

from kibitz.inputs.encoding import Encoding, Inputs

__all__ = ["Encoding", "Inputs"]
