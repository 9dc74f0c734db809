"""The parts of a record besides its main line: variations, and marks on moves.

A mark is one of `MOVE_MARKS`, any other PGN annotation glyph by its number ("$10"), or an
annotation that only one format has, prefixed with that format's name ("sgf:TR[hh]").
"""

from dataclasses import dataclass, field, fields
from typing import Any

from kibitz._core import Board
from kibitz.games import GAMES
from kibitz.records.advice import rounded

#: The marks that PGN writes as the glyphs $1 to $6.
MOVE_MARKS = ("!", "?", "!!", "??", "!?", "?!")
#: A pass, which a chess variation may use to show a threat.
NULL_MOVE = "0000"
#: The fields of a record that hold a number for each move.
NUMERIC_FIELDS = ("clocks", "times", "evals")


@dataclass(frozen=True, kw_only=True)
class Variation:
    """An alternative to some moves of a game, or of another variation.

    A per-move list is either empty or has one entry for each move, as in a `Record`.

    Attributes:
        ply: The ply of the variation's first move, counted from 1 at the start of the game. It
            replaces the parent line's move at that ply. If `ply` is one past the parent's last
            move, the variation continues the parent line.
        moves: The moves, as engines write them. In chess they may include the null move "0000".
        winner: "black", "white" or "draw", if the variation has a result.
        ending: How the variation ends, such as "checkmate".
        clocks: The seconds left after each move.
        times: The seconds spent on each move.
        evals: An engine's score after each move.
        comments: The comment on each move.
        marks: The annotation marks on each move.
        intro: The comment before the first move.
        outro: The comment on the ending.
        variations: The alternatives to this variation's own moves.
    """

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
        """Return the variation as a JSON object, leaving out the optional fields that are empty."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        values["variations"] = [each.as_dict() for each in self.variations]
        return {name: value for name, value in values.items() if value or name == "moves"}


def variation_of(values: dict[str, Any]) -> Variation:
    """Rebuild a variation from the result of `Variation.as_dict`. The values are not checked."""
    figures = {name: list(map(_rounded_or_none, values.get(name, ()))) for name in NUMERIC_FIELDS}
    values = values | figures
    values["variations"] = list(map(variation_of, values.get("variations", ())))
    return Variation(**values)


def _rounded_or_none(value: float | None) -> float | None:
    return None if value is None else rounded(float(value))


def after_null_move(board: Board) -> Board:
    """Return the same position with the other side to move, as a new board at ply 0.

    ValueError is raised if the game has no null move, or if the mover is in check.
    """
    if not (passed := GAMES[board.game].after_null_move) or board.is_attacked():
        raise ValueError("illegal null move")
    return passed(board)
