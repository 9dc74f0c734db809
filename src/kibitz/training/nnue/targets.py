"""Computes the evaluator's target for each ply, which is the mover's expected score."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kibitz.data import columns
from kibitz.data.advised import EngineLabels
from kibitz.data.positions import for_movers, results_for_white
from kibitz.data.score_scale import expected_scores
from kibitz.games import Game
from kibitz.games.results import NO_RESULT
from kibitz.records.table import lengths, per_ply

#: The weight of an engine's score in a target, against 1 for the game's result.
USUAL_SCORE_WEIGHT = 24
#: In a teacher's own game, this share of a score comes from the next position's score, since later
#: searches have seen further along the same line. People's games get none, because their next moves
#: need not be the best ones.
HINDSIGHT = 0.7


class Labels(NamedTuple):
    """The target, its weight and the game's result, for each ply."""

    targets: NDArray[np.float32]
    #: The weight is 1 for a ply with both a score and a result, and 0 if there is nothing to learn.
    weights: NDArray[np.float32]
    #: The game's result for the mover, coded as in `Batch`.
    results: NDArray[np.int8]


@dataclass(frozen=True)
class NnueTargets:
    """The rule by which scores and results are blended into targets."""

    game: Game
    score_weight: float
    #: Whether a position that has only a result is learnt from.
    uses_bare_results: bool
    #: The number of training positions that have a target, whether or not they are quiet.
    positions: int

    def labels(self, table: pa.Table) -> Labels:
        plies, advised = lengths(table["moves"]), EngineLabels(table)
        results = for_movers(np.repeat(results_for_white(table), plies), columns.black_moves(table))
        has_result, outcomes = results != NO_RESULT, 1 - results / 2
        scores = expected_scores(advised.scores / self.game.score_scale)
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
    """Blend each score with the next, in place, working back from the end of each game.

    The games end at the indices `lasts`, and have the lengths `plies`.
    """
    for back in range(1, plies.max(initial=0)):
        at = lasts[plies > back] - back
        mixed = (1 - HINDSIGHT) * scores[at] + HINDSIGHT * (1 - scores[at + 1])
        scores[at] = np.where(np.isnan(mixed), scores[at], mixed)
