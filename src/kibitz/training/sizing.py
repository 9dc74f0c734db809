"""Chooses the network's size: a larger one pays only with the samples and the games to fill it."""

import time
from collections.abc import Callable
from typing import NamedTuple

from kibitz.data.positions import Batch
from kibitz.training.budget import Budget
from kibitz.training.learner import Learner


class Size(NamedTuple):
    blocks: int
    channels: int
    head: int


#: Each size, and the samples from which it is chosen.
_LADDER = [
    (Size(1, 32, 32), 0),
    (Size(2, 32, 32), 250_000),
    (Size(4, 32, 32), 1_200_000),
    (Size(4, 48, 48), 3_000_000),
    (Size(6, 64, 64), 10_000_000),
    (Size(8, 96, 64), 50_000_000),
    (Size(10, 128, 96), 200_000_000),
]
#: Beyond this many passes, repeating the games counts for nothing here.
_USEFUL_EPOCHS = 4


def choose_size(
    budget: Budget, distinct_samples: int, seconds_a_sample: Callable[[Size], float]
) -> Size:
    """A budget of samples asks for no timing, so its model does not depend on the machine."""
    most = min(budget.samples or float("inf"), _USEFUL_EPOCHS * distinct_samples)
    chosen = _LADDER[0][0]
    for size, needed in _LADDER[1:]:
        if needed > most or (budget.seconds and needed * seconds_a_sample(size) > budget.seconds):
            break
        chosen = size
    return chosen


def time_steps(learner: Learner, batch: Batch) -> float:
    """Seconds a sample, in the quickest of a few steps. The first is always slow."""
    durations = []
    for _ in range(3):
        began = time.perf_counter()
        learner.step(batch, 0)
        durations.append(time.perf_counter() - began)
    return min(durations) / len(batch)
