"""Chooses the network's size: a larger one pays only with the samples and the games to fill it."""

import time
from collections.abc import Callable
from itertools import repeat
from typing import NamedTuple

import numpy as np

from kibitz.data.draw import Cursor, Draw
from kibitz.games import Game
from kibitz.inputs import Encoding
from kibitz.training.budget import Budget
from kibitz.training.learner import Learner
from kibitz.training.workers import workers_for


class Size(NamedTuple):
    blocks: int
    channels: int
    head: int
    shortlist: int = 0
    circumstances: int = 1
    interplay: int = 0
    foresight: int = 0


#: Each size, and the samples from which it is chosen: where pieces move, and where stones are put.
_FOR_PIECES = [
    (Size(0, 16, 32), 0),
    (Size(1, 32, 32, foresight=1), 250_000),
    (Size(2, 32, 32, interplay=1, foresight=1), 600_000),
    (Size(3, 48, 48, interplay=1, foresight=1), 2_000_000),
    (Size(6, 64, 64, interplay=1, foresight=1), 7_000_000),
    (Size(8, 96, 64, interplay=1, foresight=1), 40_000_000),
    (Size(10, 128, 96, interplay=1, foresight=1), 200_000_000),
]
_FOR_STONES = [
    (Size(0, 16, 32, 16), 0),
    (Size(0, 16, 64, 16), 150_000),
    (Size(2, 16, 64, 16), 600_000),
    (Size(3, 24, 96, 16), 3_000_000),
    (Size(4, 32, 128, 16), 10_000_000),
    (Size(6, 64, 128, 24), 50_000_000),
    (Size(8, 96, 192, 24), 200_000_000),
]
#: Beyond this many passes, repeating the games counts for nothing here.
_USEFUL_EPOCHS = 4


def choose_size(
    game: Game, budget: Budget, distinct_samples: int, seconds_a_sample: Callable[[Size], float]
) -> Size:
    """A budget of samples asks for no timing, so its model does not depend on the machine."""
    most = min(budget.samples or float("inf"), _USEFUL_EPOCHS * distinct_samples)
    (chosen, _), *larger = _FOR_STONES if game.moves_are_points else _FOR_PIECES
    for size, needed in larger:
        if needed > most or (budget.seconds and needed * seconds_a_sample(size) > budget.seconds):
            break
        chosen = size
    return chosen


def time_steps(learner: Learner, encoding: Encoding, draw: Draw, parts: int) -> float:
    """Seconds a sample, in the quickest of a few steps. The first is always slow."""
    durations = []
    with workers_for(parts) as workers:
        began = time.perf_counter()
        for batches, _, _ in workers.batches(repeat((draw, Cursor()), 6), encoding):
            learner.update(workers.backward(learner.backward, batches), 0)
            durations.append(time.perf_counter() - began)
    # The last step has no batch to make beside it.
    return float(min(np.diff(durations[:-1]))) / len(draw.indices)
