"""Encodings: positions as a network sees them. The same code serves training and play."""

from kibitz.errors import check_choice
from kibitz.inputs.encoding import Encoding, Inputs
from kibitz.inputs.planes import OnePlane, Pieces
from kibitz.inputs.sparse import Sparse
from kibitz.inputs.tactics import Tactics
from kibitz.inputs.words import MoveWords

__all__ = ["ENCODINGS", "Encoding", "Inputs", "encoding_named"]

ENCODINGS: dict[str, type[Encoding]] = {
    each.name: each for each in (Tactics, Pieces, OnePlane, MoveWords, Sparse)
}


def encoding_named(name: str) -> type[Encoding]:
    check_choice("encoding", name, ENCODINGS)
    return ENCODINGS[name]
