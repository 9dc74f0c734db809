from collections.abc import Sequence

import numpy as np

from kibitz._core import Board
from kibitz.data.positions import DRAW, LOSS, WIN
from kibitz.model.model import Model
from kibitz.play.turn import Line, Thought, Turn


class ForfeitError(Exception):
    """What an outside engine does in place of a move."""

    def __init__(self, ending: str, reason: str) -> None:
        #: As a record names it.
        self.ending, self.reason = ending, reason


class Player:
    """A kind of player overrides `choose`, or else `think` if it `takes_time`."""

    #: Whether it heeds a turn's limits, and so plays one game at a time.
    takes_time = False
    threads = 1
    name: str

    @property
    def network(self) -> Model | None:
        return None

    @property
    def varies(self) -> bool:
        """Whether it is known to play different games from one position."""
        return False

    def new_game(self) -> None:
        """Forgets the games before."""

    def choose(self, boards: Sequence[Board], random: np.random.Generator) -> list[int]:
        """A legal move for each board. Many at once let a network work in batches."""
        return [self.think(Turn(board), random).move for board in boards]

    def think(self, turn: Turn, random: np.random.Generator) -> Thought:
        (move,) = self.choose([turn.board], random)
        line = Line([move if move in turn.only or not turn.only else turn.only[0]])
        model = self.network if turn.on_thought else None
        chances = model.outputs(model.encoding.encode([turn.board])).chances() if model else None
        if chances is None:
            return Thought([line], has_values=False)
        value, draw = chances[0, WIN] - chances[0, LOSS], chances[0, DRAW]
        return Thought([line._replace(value=value, draw=draw)])
