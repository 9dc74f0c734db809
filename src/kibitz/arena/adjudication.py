"""Ends a game that both players have long judged to be won, or dead level."""

from dataclasses import dataclass, field

from kibitz._core import Board
from kibitz.games import GAMES, opponent
from kibitz.play.turn import Thought

#: So many plies in a row, with so large a value, or so small a one.
_WON, _LEVEL = (6, 0.85), (10, 0.04)
_FIRST_DRAWN_PLY = 70


@dataclass
class Adjudicator:
    #: The movers' own, up to the last move.
    _values: list[float] = field(default_factory=list)

    def winner(self, board: Board, thought: Thought) -> str | None:
        """Told of each move, once it is on the `board`."""
        self._values = [*self._values, thought.lines[0].value] if thought.has_values else []
        values = [value * (-1) ** back for back, value in enumerate(reversed(self._values))]
        for sign, colour in ((1, opponent(board.turn)), (-1, board.turn)):
            if sum(sign * value >= _WON[1] for value in values[: _WON[0]]) == _WON[0]:
                return colour
        is_level = sum(abs(value) <= _LEVEL[1] for value in values[: _LEVEL[0]]) == _LEVEL[0]
        is_idle = GAMES[board.game].idle_plies(board) >= _LEVEL[0]
        return "draw" if is_level and is_idle and board.ply >= _FIRST_DRAWN_PLY else None
