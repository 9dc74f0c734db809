"""The training positions that are in memory, and the streams of batches from them."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kibitz._core import Samples
from kibitz.data import columns
from kibitz.data.advised import Advised
from kibitz.data.draw import Cursor
from kibitz.data.training_set import TrainingSet
from kibitz.errors import KibitzError
from kibitz.records.table import lengths, numbers, per_ply
from kibitz.training.nnue.targets import Labels, Targets

#: Several million positions. A corpus that fits is replayed only once.
WINDOW_BYTES = 1 << 30
#: A choice takes ten times a position's room. So they come from a few row groups at a time, for
#: so many draws.
_CHOICE_GROUPS, _CHOICE_DRAWS = 2, 300_000
#: The first moves follow fashion. To learn from them makes every rare opening a mistake.
_BOOK_PLIES = 8


class Runs(NamedTuple):
    """Some of a window's runs."""

    samples: Samples
    numbers: NDArray[np.uintp]
    #: None if each run is a choice: the position after the move played, and after others.
    labels: Labels | None


def add_games(samples: Samples, table: pa.Table, wanted: NDArray[np.bool_]) -> NDArray[np.uintp]:
    setups = zip(*(table[name].to_pylist() for name in ("start", "rules", "size")), strict=True)
    moves, plies = numbers(pc.list_flatten(table["moves"])), lengths(table["moves"])
    try:
        return samples.add(list(setups), moves, plies.tolist(), wanted)
    except ValueError as cause:
        raise KibitzError(f"A dataset is damaged ({cause}). Prepare it again.") from cause


class Window:
    """Labelled positions, in runs of a few neighbours from one game."""

    def __init__(self, tables: Iterable[pa.Table], targets: Targets) -> None:
        """Takes as many of the `tables` as fit."""
        self._samples, found = Samples(targets.game.name), []
        for table in tables:
            labels = targets.labels(table)
            kept = add_games(self._samples, table, labels.weights > 0)
            found.append([each[kept] for each in labels])
            if self._samples.bytes >= WINDOW_BYTES:
                break
        self.tables = len(found)
        self.labels = Labels(*map(np.concatenate, zip(*found, strict=True)))
        self._firsts = np.append(self._samples.firsts(), len(self))
        self.runs = len(self._firsts) - 1

    def __len__(self) -> int:
        return len(self.labels.targets)

    def take(self, runs: NDArray[np.int64]) -> Runs:
        firsts = self._firsts[runs]
        sizes = self._firsts[runs + 1] - firsts
        at = np.repeat(firsts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        targets, weights, results = self.labels
        labels = Labels(targets[at], weights[at], results[at])
        return Runs(self._samples, runs.astype(np.uintp), labels)


def choices_in(data: TrainingSet, tables: Iterable[pa.Table], seed: int) -> Runs:
    """All of them. The `seed` picks the moves that were not played.

    Self-play has its scores, and its quick moves would only thin out those of real games.
    """
    samples, has_real_games = Samples(data.game.name, seed), _real_games(data) > 0
    for table in tables:
        games = table.filter(~Advised(table).is_self_play) if has_real_games and table else table
        is_own_choice = columns.ply_numbers(games) >= _BOOK_PLIES
        add_games(samples, games, per_ply(games, "chosen", True) & is_own_choice)
    return Runs(samples, np.arange(len(samples.firsts()), dtype=np.uintp), None)


def _real_games(data: TrainingSet) -> int:
    return data.games - data.teaching.self_play_games


def position_batches(
    data: TrainingSet, targets: Targets, batch_size: int, seed: int, start: Cursor
) -> Iterator[tuple[Window, NDArray[np.int64], Cursor]]:
    """Each one's runs, with the cursor for the next, whose `window` is its first row group."""
    window, groups, (first_epoch, place, batch) = None, data.groups, start
    for epoch in count(first_epoch):
        seen = 0
        while place < len(groups):
            if window is None or window.tables < len(groups):
                # The old one goes first.
                window = None
                window = Window(data.games_in(groups[place:]), targets)
            runs = np.random.default_rng([seed, epoch, place]).permutation(window.runs)
            parts = np.array_split(runs, max(min(round(len(window) / batch_size), len(runs)), 1))
            for number in range(batch, len(parts) if window.runs else 0):
                yield window, parts[number], Cursor(epoch, place, number + 1)
            place, batch, seen = place + window.tables, 0, seen + window.runs
        if not seen and epoch > first_epoch:
            raise KibitzError("No position of these games is quiet enough to learn from.")
        place = 0


def choice_batches(data: TrainingSet, size: int, seed: int, first_step: int) -> Iterator[Runs]:
    """So many choices for each step. They depend only on the seed and the step's number."""
    steps, order = (
        max(_CHOICE_DRAWS // size, 1),
        np.random.default_rng(seed).permutation(data.groups),
    )
    groups = min(_CHOICE_GROUPS * data.games // (_real_games(data) or data.games), len(order))
    for turn in count(first_step // steps):
        own = order.take(np.arange(groups) + turn * groups, mode="wrap")
        choices = choices_in(data, data.games_in(sorted(own.tolist())), turn)
        for step in range(max(turn * steps, first_step), (turn + 1) * steps):
            random, all_of_them = np.random.default_rng([seed, step]), choices.numbers
            yield choices._replace(numbers=random.choice(all_of_them, min(size, len(all_of_them))))
