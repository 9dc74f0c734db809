"""Where pieces stand and what they attack, for saying in words what a move does."""

from collections.abc import Iterator, Mapping
from itertools import islice, product
from typing import NamedTuple, TypeAlias

from kibitz._core import Board
from kibitz.language import Phrase, phrase

#: The column, and the row from the top.
Square: TypeAlias = tuple[int, int]
#: Columns sideways, and rows forwards.
Step: TypeAlias = tuple[int, int]

STRAIGHT: tuple[tuple[int, int], ...] = ((0, 1), (1, 0), (0, -1), (-1, 0))
DIAGONAL: tuple[tuple[int, int], ...] = ((1, 1), (1, -1), (-1, -1), (-1, 1))
_KINGS_WORTH = 100


class Kind(NamedTuple):
    name: Phrase
    #: In pawns, to whoever takes it.
    worth: float
    #: Those that it captures with.
    steps: tuple[Step, ...] = ()
    slides: tuple[Step, ...] = ()


#: It equals the king of any game, since their names are the same in English.
KING: Kind = Kind(phrase("king"), _KINGS_WORTH, STRAIGHT + DIAGONAL)


class Piece(NamedTuple):
    kind: Kind
    #: Whether it is the side's that begins at the bottom.
    is_first: bool


class Diagram(dict[Square, Piece]):
    def __init__(self, board: Board, kinds: Mapping[str, Kind]) -> None:
        """`kinds` are by their capital letters."""
        self.size = board.size
        for square in product(range(self.size), range(self.size)):
            if letters := board.piece_at(*square):
                self[square] = Piece(kinds[letters.upper()], letters.isupper())

    def of_side(self, is_first: bool) -> set[Square]:
        return {square for square, piece in self.items() if piece.is_first == is_first}

    def king(self, is_first: bool) -> Square | None:
        """The attacker in a mating problem has none."""
        return next((at for at, piece in self.items() if piece == (KING, is_first)), None)

    def reach(self, origin: Square) -> set[Square]:
        """The squares that the piece there attacks or guards."""
        kind = self[origin].kind
        found = {at for step in kind.steps for at in islice(self._ray(origin, step), 1)}
        for slide in kind.slides:
            for square in self._ray(origin, slide):
                found.add(square)
                if square in self:
                    break
        return found

    def attackers(self, square: Square, is_first: bool) -> set[Square]:
        return {at for at in self.of_side(is_first) if square in self.reach(at)}

    def lined_up(self, origin: Square) -> Iterator[tuple[Square, Square]]:
        """Each two enemy pieces that stand one behind the other on a line of the piece there."""
        for slide in self[origin].kind.slides:
            met = [at for at in self._ray(origin, slide) if at in self][:2]
            if [self[at].is_first for at in met] == [not self[origin].is_first] * 2:
                yield met[0], met[1]

    def _ray(self, origin: Square, step: Step) -> Iterator[Square]:
        (column, row), up = origin, -1 if self[origin].is_first else 1
        while 0 <= (column := column + step[0]) < self.size > (row := row + up * step[1]) >= 0:
            yield column, row


def distance(first: Square, second: Square) -> int:
    """In a king's steps."""
    return max(abs(first[0] - second[0]), abs(first[1] - second[1]))
