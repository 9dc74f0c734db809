"""A brief look by a game's bundled evaluator, which gives the same answer on any machine."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from kibitz._core import AlphaBeta, Board, Control
from kibitz.errors import KibitzError
from kibitz.model.bundled import FOLDER, bundled_names
from kibitz.model.model import Model, load

#: In log-odds. A mate counts as so much.
MOST_LOG_ODDS = 10


class Seen(NamedTuple):
    move: int
    #: Of the mover's expected score.
    log_odds: float


@cache
def bundled(name: str) -> Model:
    """Loaded once, for any number of players. No file of that name stands in for it."""
    if name not in bundled_names():
        raise KibitzError(f"Levels, bots and the usual judge need a bundled {name}. There is none.")
    model = load(FOLDER / f"{name}.kibitz").on_one_thread
    model.warm_up()
    return model


class Glance:
    def __init__(self, game: str) -> None:
        self._engine = AlphaBeta(bundled(f"{game}-nnue").evaluator.network, 1, 1)

    def forget(self) -> None:
        self._engine.clear()

    def best(self, board: Board, only: Sequence[int] = (), nodes: int = 300) -> Seen:
        """Of `only` those moves, if there are any."""
        control, forever = Control(), float("inf")
        control.limit(None, nodes, forever, forever)
        self._engine.search(board, list(only), 1, control)
        ((moves, (log_odds, _)),), *_ = control.report()
        return Seen(moves[0], min(max(log_odds, -MOST_LOG_ODDS), MOST_LOG_ODDS))
