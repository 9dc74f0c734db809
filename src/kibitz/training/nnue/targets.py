"""What the evaluator should say of each ply of a table: the mover's expected score."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kibitz.data import columns
from kibitz.data.advised import Advised
from kibitz.data.positions import for_movers, results_for_white
from kibitz.games import Game
from kibitz.games.results import NO_RESULT
from kibitz.records.table import lengths, per_ply

#: Against 1 for the game's result.
USUAL_SCORE_WEIGHT = 24
#: In a teacher's own game, the share of a score that comes from the next. Later searches have
#: seen further along the same line. People's next moves say nothing about the best one.
HINDSIGHT = 0.7


class Labels(NamedTuple):
    targets: NDArray[np.float32]
    #: 1 for a score with a result, and 0 where there is nothing to learn.
    weights: NDArray[np.float32]
    #: The mover's, as in `Batch`.
    results: NDArray[np.int8]


@dataclass(frozen=True)
class Targets:
    game: Game
    score_weight: float
    #: Whether a position that has only a result is learnt from.
    uses_bare_results: bool
    #: How many training positions that makes, quiet or not.
    positions: int

    def labels(self, table: pa.Table) -> Labels:
        plies, advised = lengths(table["moves"]), Advised(table)
        results = for_movers(np.repeat(results_for_white(table), plies), columns.black_moves(table))
        has_result, outcomes = results != NO_RESULT, 1 - results / 2
        scores = (1 + np.tanh(advised.scores / (2 * self.game.score_scale))) / 2
        is_own = advised.is_self_play
        _add_hindsight(scores, np.cumsum(plies)[is_own] - 1, plies[is_own])
        is_scored = ~np.isnan(scores)
        weights = self.score_weight * is_scored + has_result
        targets = (self.score_weight * np.nan_to_num(scores) + has_result * outcomes) / np.maximum(
            weights, 1e-9
        )
        is_used = per_ply(table, "chosen", True) & (is_scored | self.uses_bare_results)
        weights = is_used * weights / (self.score_weight + 1)
        return Labels(
            targets.astype(np.float32), weights.astype(np.float32), results.astype(np.int8)
        )


def _add_hindsight(
    scores: NDArray[np.float32], lasts: NDArray[np.int64], plies: NDArray[np.int64]
) -> None:
    """To the games that end at `lasts`, all at once, from their ends."""
    for back in range(1, plies.max(initial=0)):
        at = lasts[plies > back] - back
        mixed = (1 - HINDSIGHT) * scores[at] + HINDSIGHT * (1 - scores[at + 1])
        scores[at] = np.where(np.isnan(mixed), scores[at], mixed)
