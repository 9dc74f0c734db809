"""Encodings: positions as a network sees them. The same code serves training and play."""

from kibitz.errors import check_choice
from kibitz.inputs.encoding import Encoding, Inputs
from kibitz.inputs.planes import OnePlane, Pieces
from kibitz.inputs.sparse import Sparse
from kibitz.inputs.tactics import Tactics
from kibitz.inputs.words import MoveWords

__all__ = ["ENCODINGS", "Encoding", "Inputs", "encoding_named"]

#: By name and version. A model keeps the one that it was trained on.
ENCODINGS: dict[tuple[str, int], type[Encoding]] = {
    (each.name, each.version): each for each in (Tactics, Pieces, OnePlane, MoveWords, Sparse)
}


def encoding_named(name: str) -> type[Encoding]:
    """Its latest version."""
    latest = {each.name: each for _, each in sorted(ENCODINGS.items())}
    check_choice("encoding", name, latest)
    return latest[name]
