from collections.abc import Sequence

import numpy as np

from kibitz._core import Board
from kibitz.games.results import DRAW, LOSS, WIN
from kibitz.model.model import Model
from kibitz.play.turn import Line, Thought, Turn


class ForfeitError(Exception):
    """What a player does in place of a move."""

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

    @property
    def heeds_limits(self) -> bool:
        """Whether `think` does, even if `choose` can play many games at once."""
        return self.takes_time

    @property
    def plays_its_best(self) -> bool:
        """Whether it searches for the best move, and imitates nobody."""
        return self.takes_time and not self.varies

    @property
    def online_rating(self) -> int | None:
        """That it plays at."""
        return None

    def accepts_draw(self, turn: Turn) -> bool:
        """One that was offered with the last move."""
        return False

    def new_game(self) -> None:
        """Forgets the games before."""

    def choose(self, boards: Sequence[Board], random: np.random.Generator) -> list[int]:
        """A legal move for each board. Many at once let a network work in batches."""
        return [self.think(Turn(board), random).move for board in boards]

    def think(self, turn: Turn, random: np.random.Generator) -> Thought:
        line = Line([self._choose_among(turn.board, turn.only, random)])
        found = self._view(turn, line) if turn.on_thought else None
        return Thought([found or line], has_values=bool(found))

    def _choose_among(self, board: Board, only: list[int], random: np.random.Generator) -> int:
        (move,) = self.choose([board], random)
        return move if move in only or not only else only[0]

    def _view(self, turn: Turn, line: Line) -> Line | None:
        """With the network's view of the position, or of what follows if the move was imposed."""
        if not (model := self.network):
            return None
        board, sign = (turn.board.after(line.moves[0]), -1) if turn.only else (turn.board, 1)
        if turn.only and (outcome := board.outcome()):
            value = {"draw": 0, turn.board.turn: 1}.get(outcome.winner, -1)
            return line._replace(value=value, draw=1 - abs(value), mate=value or None)
        if (chances := model.outputs(model.encoding.encode([board])).chances()) is None:
            return None
        win, draw, loss = chances[0, [WIN, DRAW, LOSS]]
        return line._replace(value=sign * (win - loss), draw=draw)
