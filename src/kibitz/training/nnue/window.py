"""The training positions that are in memory, and the shuffled stream of batches from them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kibitz._core import Samples
from kibitz.data.draw import Cursor
from kibitz.data.training_set import TrainingSet
from kibitz.errors import KibitzError
from kibitz.records.table import lengths, numbers
from kibitz.training.nnue.targets import Labels, Targets

#: Several million positions. A corpus that fits is replayed only once.
WINDOW_BYTES = 768 << 20


class Runs(NamedTuple):
    """Some of a window's runs, each a few neighbouring positions of one game."""

    samples: Samples
    numbers: NDArray[np.uintp]
    labels: Labels


class Window:
    def __init__(self, tables: Iterable[pa.Table], targets: Targets) -> None:
        """Takes as many of the `tables` as fit."""
        self._samples, found = Samples(targets.game.name), []
        for table in tables:
            labels = targets.labels(table)
            kept = self._add(table, labels.weights > 0)
            found.append([each[kept] for each in labels])
            if self._samples.bytes >= WINDOW_BYTES:
                break
        self.tables = len(found)
        self._labels = Labels(*map(np.concatenate, zip(*found, strict=True)))
        self._firsts = np.append(self._samples.firsts(), len(self))
        self.runs = len(self._firsts) - 1

    def __len__(self) -> int:
        return len(self._labels.targets)

    def _add(self, table: pa.Table, wanted: NDArray[np.bool_]) -> NDArray[np.uintp]:
        setups = zip(*(table[name].to_pylist() for name in ("start", "rules", "size")), strict=True)
        moves, plies = numbers(pc.list_flatten(table["moves"])), lengths(table["moves"])
        try:
            return self._samples.add(list(setups), moves, plies.tolist(), wanted)
        except ValueError as cause:
            raise KibitzError(f"A dataset is damaged ({cause}). Prepare it again.") from cause

    def take(self, runs: NDArray[np.int64]) -> Runs:
        firsts = self._firsts[runs]
        sizes = self._firsts[runs + 1] - firsts
        at = np.repeat(firsts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        targets, weights, results = self._labels
        return Runs(
            self._samples, runs.astype(np.uintp), Labels(targets[at], weights[at], results[at])
        )


@dataclass
class Stream:
    """It depends only on the seed and a cursor, whose `window` is a place among the row groups."""

    data: TrainingSet
    targets: Targets
    batch_size: int
    seed: int

    def batches(self, start: Cursor) -> Iterator[tuple[Window, NDArray[np.int64], Cursor]]:
        """Each one's runs, with the cursor for the next."""
        window, (first_epoch, place, batch) = None, start
        # Every row group is a random sample of the games already.
        order = self.data.groups
        for epoch in count(first_epoch):
            seen = 0
            while place < len(order):
                if window is None or window.tables < len(order):
                    # The old one goes first.
                    window = None
                    window = Window(self.data.games_in(order[place:]), self.targets)
                runs = np.random.default_rng([self.seed, epoch, place]).permutation(window.runs)
                parts = np.array_split(runs, max(round(len(window) / self.batch_size), 1))
                for number in range(batch, len(parts) if window.runs else 0):
                    yield window, parts[number], Cursor(epoch, place, number + 1)
                place, batch, seen = place + window.tables, 0, seen + window.runs
            if not seen and epoch > first_epoch:
                raise KibitzError("No position of these games is quiet enough to learn from.")
            place = 0
