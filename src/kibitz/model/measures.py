"""Measures how well a network predicted each position of one batch."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.data.positions import Batch
from kibitz.data.score_scale import expected_scores
from kibitz.games import Game
from kibitz.games.results import LOSS, WIN
from kibitz.inputs import Inputs
from kibitz.model.outputs import Outputs

Measures = dict[str, NDArray[Any]]
Network = Callable[[Inputs], Outputs]


@dataclass(frozen=True)
class PolicyScores:
    """How the policy rated the move played, as arrays with an entry for each position."""

    #: The number of moves that the policy ranked above the one played.
    ranks: NDArray[np.int64]
    log_probabilities: NDArray[np.float32]


@dataclass(frozen=True)
class Scored:
    """A batch together with a network's outputs for it."""

    batch: Batch
    outputs: Outputs

    @cached_property
    def policy_scores(self) -> PolicyScores | None:
        """Return how the policy rated the moves played, or None if there is no policy."""
        logits, batch, inputs = self.outputs.policy, self.batch, self.batch.inputs
        if logits is None:
            return None
        starts, indices = inputs.offsets[:-1], np.arange(len(logits))
        # A tie goes to the earlier move, as it does in play.
        played = batch.played[inputs.owners]
        above = (logits > logits[played]) | ((logits == logits[played]) & (indices < played))
        ranks = np.add.reduceat(above.astype(np.int64), starts)
        return PolicyScores(ranks, inputs.log_softmax(logits)[batch.played])

    @cached_property
    def best(self) -> NDArray[np.int64]:
        """Return the likeliest move of each position, as an index into the per-move arrays."""
        logits, inputs = self.outputs.policy, self.batch.inputs
        assert logits is not None
        starts, indices = inputs.offsets[:-1], np.arange(len(logits))
        is_best = logits >= np.maximum.reduceat(logits, starts)[inputs.owners]
        return np.minimum.reduceat(np.where(is_best, indices, len(logits) - 1), starts)

    def measures(self) -> Measures:
        """Return each measure for each position. Their sums are what `means` takes."""
        batch, value, top_label = self.batch, self.outputs.value, self.outputs.top_label
        found: Measures = {"positions": np.ones(len(batch))}
        if self.policy_scores:
            found["top1"], found["top3"] = (
                self.policy_scores.ranks == 0,
                self.policy_scores.ranks < 3,
            )
            found["log_loss"] = -self.policy_scores.log_probabilities
        if top_label is not None:
            found["top1_unmasked"] = top_label == batch.played_labels
        if value is not None:
            decisive, won = np.isin(batch.results, [WIN, LOSS]), batch.results == WIN
            log_odds = value[:, WIN] - value[:, LOSS]
            found["decisive"] = decisive
            found["result_accuracy"] = decisive & ((log_odds > 0) == won)
            found["result_log_loss"] = decisive * np.logaddexp(
                0, np.where(won, -log_odds, log_odds)
            )
            found["result_for_black"] = decisive & (batch.black == won)
        return found

    def all_measures(self, game: Game) -> Measures:
        """Return the `measures`, the `baselines`, and the terms that calibration needs."""
        found = self.measures() | self.baselines(game)
        if (value := self.outputs.value) is not None:
            chances = expected_scores(value[:, WIN] - value[:, LOSS])
            found["stated_chance"] = chances
            found["surplus_wins"] = found["decisive"] * ((self.batch.results == WIN) - chances)
        return found

    def baselines(self, game: Game) -> Measures:
        """Return the scores of a random legal move, and the measures that only some games have."""
        if not self.policy_scores:
            return {}
        inputs = self.batch.inputs
        counts = np.diff(inputs.offsets)
        found: Measures = {
            "baseline": 1 / counts,
            "baseline_top3": np.minimum(3 / counts, 1),
            "baseline_log_loss": np.log(counts),
        }
        if game.are_neighbours:
            codes = inputs.moves.astype(np.int32)
            near = game.are_neighbours(codes, codes[self.batch.played][inputs.owners])
            found["around1"] = near[self.best]
            found["baseline_around1"] = np.bincount(inputs.owners, near) / counts
        return found


def measured(network: Network, batches: list[Batch]) -> Measures:
    """Return the network's measures for every position of the batches."""
    found = [Scored(batch, network(batch.inputs)).measures() for batch in batches]
    return {name: np.concatenate([each[name] for each in found]) for name in found[0]}


def mean_loss(network: Network, batches: list[Batch]) -> float:
    """Return the network's mean log loss on the moves played in the batches."""
    return float(measured(network, batches)["log_loss"].mean(dtype=np.float64))


def counted_by(measure: str) -> str:
    """Return the name of the count that the sum of `measure` is divided by."""
    return "decisive" if measure.startswith("result_") else "positions"


def means(sums: Mapping[str, float]) -> dict[str, float]:
    """Return each measure's mean, given the sums. A measure with no positions is left out."""
    counts = {name: sums[counted_by(name)] for name in sums.keys() - {"positions", "decisive"}}
    return {name: sums[name] / count for name, count in counts.items() if count}
