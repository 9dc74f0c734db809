"""The shuffled stream of a training set's samples, in bounded memory."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from kibitz.data.census import Census
from kibitz.data.draw import Cursor, Draw
from kibitz.data.positions import Positions
from kibitz.errors import KibitzError

#: The plies that are in memory, and shuffled together, at one time.
_WINDOW_PLIES = 2_000_000
#: With fewer row groups each, the shares would be uneven, so all read all and share the samples.
_FEWEST_GROUPS_A_SHARE = 8


class Share(NamedTuple):
    """Which of so many readers this is. Between them they see each sample once an epoch."""

    number: int = 0
    readers: int = 1


@dataclass
class Shuffler:
    #: Gives the training games of some row groups.
    load: Callable[[list[int]], pa.Table]
    group_plies: list[int]
    census: Census
    symmetries: int
    balance: bool
    share: Share

    def draws(
        self, batch_size: int, seed: int, start: Cursor, samples: float | None
    ) -> Iterator[tuple[Draw, Cursor]]:
        left = math.inf if samples is None else samples
        for window, at in self._shuffled_windows(seed, start):
            # Equal batches, since a short last one would take a full step on little evidence.
            size = len(window.indices)
            count = -(-size // batch_size)
            for number in range(at.batch, count):
                first, end = number * size // count, (number + 1) * size // count
                if end - first < left < 1.5 * (end - first):
                    # Likewise the budget's last two batches share what is left of it.
                    end = first + math.ceil(left / 2)
                part = slice(first, int(min(end, first + left)))
                yield window.part(part), at._replace(batch=number + 1)
                if (left := left - (end - first)) <= 0:
                    return
            # One window is let go before the next is loaded.
            del window

    def windows(self, random: np.random.Generator) -> Iterator[list[int]]:
        """Random sets of row groups. Each group is a random sample of the games already."""
        window: list[int] = []
        plies, own = 0, self._own if self._shares_groups else slice(None)
        for group in random.permutation(np.flatnonzero(self.group_plies)[own]).tolist():
            if window and plies + self.group_plies[group] > _WINDOW_PLIES:
                yield sorted(window)
                window, plies = [], 0
            window.append(group)
            plies += self.group_plies[group]
        yield sorted(window)

    @property
    def _own(self) -> slice:
        return slice(self.share.number, None, self.share.readers)

    @property
    def _shares_groups(self) -> bool:
        groups = np.count_nonzero(self.group_plies)
        return bool(groups >= _FEWEST_GROUPS_A_SHARE * self.share.readers)

    def _shuffled_windows(self, seed: int, start: Cursor) -> Iterator[tuple[Draw, Cursor]]:
        positions, loaded = None, None
        for epoch in itertools.count(start.epoch):
            samples = 0
            for window, groups in enumerate(self.windows(np.random.default_rng([seed, epoch]))):
                if (epoch, window) < start[:2]:
                    continue
                if positions is None or groups != loaded:
                    del positions
                    table = self.load(groups)
                    positions, loaded = Positions(table, self.census), groups
                    if self.balance:
                        weights = positions.of_movers(self.census.weights(table))
                    del table
                random = np.random.default_rng([seed, epoch, window, 1])
                order = np.arange(len(positions), dtype=np.int32)
                if self.balance:
                    order = order[random.random(len(order)) * weights.max(initial=0) < weights]
                random.shuffle(order)
                order = order if self._shares_groups else order[self._own]
                symmetries = random.integers(self.symmetries, size=len(order), dtype=np.uint8)
                samples += len(order)
                yield (
                    Draw(positions, order, symmetries, random.random(len(order), np.float32)),
                    max(start, Cursor(epoch, window)),
                )
            # Another reader's cursor can lie beyond this one's last window.
            if not samples and epoch > start.epoch:
                raise KibitzError("No positions are left to train on. Add more records.")
