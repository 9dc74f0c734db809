"""How a writer goes through a record's tree."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from kibitz._core import Board
from kibitz.records.record import Record
from kibitz.records.tree import NULL_MOVE, Variation, after_null_move

T = TypeVar("T")
Line: TypeAlias = Record | Variation


class Step(NamedTuple):
    """One move of a line, with all that is written about it."""

    #: From 1 at the game's start.
    ply: int
    #: Before the move, until the next step is taken.
    board: Board
    #: None for a null move, which only a chess variation has.
    code: int | None
    clock: float | None
    time: float | None
    eval: float | None
    comment: str | None
    marks: list[str]
    #: What else could be played here. Walk each from a copy of `board`.
    variations: list[Variation]


def walk(line: Line, board: Board) -> Iterator[Step]:
    """Plays the line on `board`, which stands before its first move."""
    branches = defaultdict(list)
    for each in line.variations:
        branches[each.ply].append(each)
    for index, move in enumerate(line.moves):
        ply, code = _first_ply(line) + index, None if move == NULL_MOVE else board.parse(move)
        yield Step(
            ply,
            board,
            code,
            _at(line.clocks, index),
            _at(line.times, index),
            _at(line.evals, index),
            _at(line.comments, index),
            _at(line.marks, index) or [],
            branches.get(ply, []),
        )
        if code is None:
            board = after_null_move(board)
        else:
            board.play(code)


def continuations(line: Line) -> list[Variation]:
    """The variations that go on from the line's last position, as one may in place of resigning."""
    return [each for each in line.variations if each.ply == _first_ply(line) + len(line.moves)]


def _first_ply(line: Line) -> int:
    return line.ply if isinstance(line, Variation) else 1


def _at(values: Sequence[T], index: int) -> T | None:
    return values[index] if index < len(values) else None
