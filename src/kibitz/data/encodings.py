"""The registry of encodings."""

from kibitz.errors import check_choice
from kibitz.inputs import Encoding
from kibitz.inputs.sparse import Sparse
from kibitz.inputs.tactics import Tactics
from kibitz.reference.encodings.planes import OnePlane, Pieces
from kibitz.reference.encodings.words import MoveWords

#: By name and version. A model keeps the one that it was trained on.
ENCODINGS: dict[tuple[str, int], type[Encoding]] = {
    (each.name, each.version): each for each in (Tactics, Pieces, OnePlane, MoveWords, Sparse)
}


def encoding_named(name: str) -> type[Encoding]:
    """Its latest version."""
    latest = {each.name: each for _, each in sorted(ENCODINGS.items())}
    check_choice("encoding", name, latest)
    return latest[name]
