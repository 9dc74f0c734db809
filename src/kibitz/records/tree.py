"""What a record holds besides its main line: variations, and marks on moves.

A mark is one of `MOVE_MARKS`, any other of PGN's glyphs by its number ("$10"), or what only one
format has, after that format's name ("sgf:TR[hh]").
"""

from dataclasses import dataclass, field, fields
from typing import Any

from kibitz._core import Board
from kibitz.games import GAMES
from kibitz.records.advice import rounded

#: PGN's glyphs $1 to $6.
MOVE_MARKS = ("!", "?", "!!", "??", "!?", "?!")
#: A chess variation may pass, to show a threat.
NULL_MOVE = "0000"
#: The fields that have a number for each move.
FIGURES = ("clocks", "times", "evals")


@dataclass(frozen=True, kw_only=True)
class Variation:
    """Other moves than those of the line that holds it. Its fields are those of `Record`."""

    #: Of its first move, from 1 at the game's start. One past a line's last move, it continues it.
    ply: int
    moves: list[str]
    winner: str | None = None
    ending: str | None = None
    clocks: list[float | None] = field(default_factory=list)
    times: list[float | None] = field(default_factory=list)
    evals: list[float | None] = field(default_factory=list)
    comments: list[str | None] = field(default_factory=list)
    marks: list[list[str]] = field(default_factory=list)
    intro: str | None = None
    outro: str | None = None
    variations: list["Variation"] = field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        values["variations"] = [each.as_dict() for each in self.variations]
        return {name: value for name, value in values.items() if value or name == "moves"}


def variation_of(values: dict[str, Any]) -> Variation:
    """Undoes `as_dict`, for values that a reader has checked."""
    figures = {name: list(map(_figure, values.get(name, ()))) for name in FIGURES}
    values = values | figures
    values["variations"] = list(map(variation_of, values.get("variations", ())))
    return Variation(**values)


def _figure(value: float | None) -> float | None:
    return None if value is None else rounded(float(value))


def after_null_move(board: Board) -> Board:
    """The same position with the other side to move. Its `ply` starts again from 0."""
    if not (passed := GAMES[board.game].after_null_move) or board.is_attacked():
        raise ValueError("illegal null move")
    return passed(board)
