"""Holds a window of the evaluator's training positions in memory, and draws batches from it."""

import math
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import torch
from numpy.typing import NDArray
from torch import Tensor

from kibitz._core import Samples
from kibitz.data.draw import Cursor
from kibitz.data.positions import games_for_core, replaying
from kibitz.data.score_scale import ScoreScale, expected_scores
from kibitz.data.training_set import TrainingSet
from kibitz.errors import KibitzError
from kibitz.games.results import NO_RESULT
from kibitz.training.nnue.targets import Labels, NnueTargets

#: A window of this size holds several million positions. A corpus that fits is replayed only once.
WINDOW_BYTES = 1 << 30


class Runs(NamedTuple):
    """Some of a window's runs, with their labels. A run is a few neighbouring positions."""

    samples: Samples
    numbers: NDArray[np.uintp]
    labels: Labels

    @property
    def size(self) -> int:
        return len(self.labels.targets)

    def loss(self, log_odds: Tensor) -> Tensor:
        """Return the summed squared error in expected score, in which a won game counts little."""
        errors = torch.sigmoid(log_odds) - log_odds.new_tensor(self.labels.targets)
        return log_odds.new_tensor(self.labels.weights) @ errors.square()

    def fitted_scale(self, log_odds: NDArray[np.float32]) -> ScoreScale:
        """Return the scale that best turns a network's `log_odds` into the games' results."""
        known = (results := self.labels.results) != NO_RESULT
        return ScoreScale.fitted(log_odds[known], results[known].astype(int), 1)

    def described(self, log_odds: NDArray[np.float32]) -> str:
        """Return a sentence that compares the network's error with that of a constant guess."""
        targets, weights, _ = self.labels
        guesses = expected_scores(log_odds), np.average(targets, weights=weights)
        own, constant = (
            math.sqrt(np.average((each - targets) ** 2, weights=weights)) for each in guesses
        )
        return (
            f"On validation positions its expected score is off by {own:.2%}, and a constant one "
            f"by {constant:.2%} (root mean square)."
        )


class Window:
    """Labelled positions, in runs of a few neighbours from one game."""

    def __init__(self, samples: Samples, labels: Labels, tables: int = 0) -> None:
        """Hold `samples` with their `labels`. They come from this number of `tables` of games."""
        self._samples, self.labels, self.tables = samples, labels, tables
        self._firsts = np.append(samples.firsts(), len(self))
        self.runs = len(self._firsts) - 1

    @classmethod
    def of(cls, tables: Iterable[pa.Table], targets: NnueTargets) -> Self:
        """Load as many of the `tables` as fit into `WINDOW_BYTES`."""
        samples, found = Samples(targets.game.name), []
        for table in tables:
            labels = targets.labels(table)
            with replaying():
                kept = samples.add_positions((*games_for_core(table), labels.weights > 0))
            found.append([each[kept] for each in labels])
            if samples.bytes >= WINDOW_BYTES:
                break
        return cls(samples, Labels(*map(np.concatenate, zip(*found, strict=True))), len(found))

    def __len__(self) -> int:
        return len(self.labels.targets)

    def take(self, runs: NDArray[np.int64]) -> Runs:
        firsts = self._firsts[runs]
        sizes = self._firsts[runs + 1] - firsts
        at = np.repeat(firsts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        targets, weights, results = self.labels
        labels = Labels(targets[at], weights[at], results[at])
        return Runs(self._samples, runs.astype(np.uintp), labels)


def position_batches(
    data: TrainingSet, targets: NnueTargets, batch_size: int, seed: int, start: Cursor
) -> Iterator[tuple[Window, NDArray[np.int64], Cursor]]:
    """Yield each batch's window, the numbers of its runs, and the cursor for the next batch.

    The cursor's `window` field is the place of the window's first row group.
    """
    window, groups, (first_epoch, place, batch) = None, data.groups, start
    for epoch in count(first_epoch):
        seen = 0
        while place < len(groups):
            if window is None or window.tables < len(groups):
                # Free the old window before the new one is loaded.
                window = None
                window = Window.of(data.games_in(groups[place:]), targets)
            runs = np.random.default_rng([seed, epoch, place]).permutation(window.runs)
            parts = np.array_split(runs, max(min(round(len(window) / batch_size), len(runs)), 1))
            for number in range(batch, len(parts) if window.runs else 0):
                yield window, parts[number], Cursor(epoch, place, number + 1)
            place, batch, seen = place + window.tables, 0, seen + window.runs
        if not seen and epoch > first_epoch:
            raise KibitzError("No position of these games is quiet enough to learn from.")
        place = 0
