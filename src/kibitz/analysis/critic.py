"""Any player as the judge of a review: who is ahead in a position, and how to go on."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kibitz._core import Board
from kibitz.errors import KibitzError
from kibitz.model.model import Model
from kibitz.play.player import ForfeitError, Player
from kibitz.play.turn import Limits, Turn
from kibitz.protocols.players import PlayerLike, model_of, opened

_MOST_SECONDS = 3600
_NAMES_NODES = re.compile(r",\s*nodes\s*=", re.IGNORECASE)


class Opinion(NamedTuple):
    #: The mover's expected score, from 0 to 1.
    score: float
    #: The best move and what follows. Empty if there is nothing to play.
    line: list[int]
    #: Plies to the end, if the win or the loss is proven.
    mate: int | None = None

    def before(self, move: int) -> "Opinion":
        """The other side's, if this is of the position after their `move`."""
        return Opinion(1 - self.score, [move], None if self.mate is None else self.mate + 1)


@dataclass
class Critic:
    player: Player
    limits: Limits

    @property
    def searches(self) -> bool:
        return self.player.takes_time

    def opinion(self, board: Board, only: Sequence[int] = (), lines: int = 1) -> Opinion:
        """An outside engine may ignore `only`."""
        turn = Turn(board, self.limits, only=list(only), lines=lines, on_thought=lambda _: None)
        try:
            thought = self.player.think(turn, np.random.default_rng(0))
        except ForfeitError as forfeit:
            if outcome := board.outcome():
                return at_the_end(outcome.winner, board)
            if forfeit.ending == "resignation":
                return Opinion(0, [])
            raise KibitzError(
                f"The judge {self.player.name} {forfeit.reason} at ply {board.ply + 1}."
            ) from forfeit
        after = board.after(thought.move)
        if not thought.has_values:
            # Engines often say nothing of a move that wins at once, or is the only one.
            if outcome := after.outcome():
                return at_the_end(outcome.winner, after).before(thought.move)
            if len(board.legal_moves()) == 1:
                return self.opinion(after).before(thought.move)
            raise KibitzError(f"{self.player.name} gives no scores, so it cannot judge a game.")
        best = thought.lines[0]
        if best.mate:
            return Opinion(float(best.mate > 0), best.moves, abs(best.mate))
        score = min(max((1 + float(best.value)) / 2, 0), 1)
        # Only a search counts the plies, but a value player too sees a win at once.
        return Opinion(score, best.moves, 1 if score == 1 and after.outcome() else None)


def at_the_end(winner: str, board: Board) -> Opinion:
    return Opinion(0.5, []) if winner == "draw" else Opinion(float(winner == board.turn), [], 0)


@contextmanager
def critic_of(
    judge: PlayerLike | None, model: Model, empty: Board, movetime: float | None, usual: float
) -> Iterator[Critic]:
    """A judge that is given neither nodes nor a `movetime` gets the `usual` seconds."""
    if movetime is not None and not 0.001 <= movetime <= _MOST_SECONDS:
        raise KibitzError(f"--movetime must be from 0.001 to {_MOST_SECONDS:,}.")
    if judge is None:
        judge = model if model.is_evaluator else f"{empty.game}-nnue"
    if network := model_of(judge):
        network.require_game(empty.game, "review")
        network.require_head("value", "A review")
    has_nodes = isinstance(judge, str) and _NAMES_NODES.search(judge)
    limits = Limits(movetime=movetime or (None if has_nodes else usual), overhead=0)
    with opened(judge, empty, is_limited=True, is_judge=True) as player:
        yield Critic(player, limits)
