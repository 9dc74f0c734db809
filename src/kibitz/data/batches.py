"""`kibitz.batches`: positions as arrays, for a training loop of the user's own."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from kibitz.data.encodings import encoding_named
from kibitz.data.filters import Filters
from kibitz.data.positions import Batch, Positions
from kibitz.data.preparing import as_dataset
from kibitz.data.training_set import Split, TrainingSet
from kibitz.errors import KibitzError
from kibitz.records.sources import Paths
from kibitz.records.table import narrowed


def batches(
    records: Paths,
    *,
    encoding: str = "tactics",
    batch_size: int = 256,
    epochs: int = 1,
    seed: int = 0,
    filters: Filters | None = None,
    split: Split = "training",
) -> Iterator[Batch]:
    """Each position once an epoch, shuffled. Only an epoch's last batch is short.

    `split` is "training", "validation" or "all", and divides the games as `train` does. Training
    boards are turned as `train` turns them.
    """
    if batch_size < 1:
        raise KibitzError("batch_size must be at least 1.")
    filters, kind = filters or Filters(), encoding_named(encoding)
    with as_dataset(records, filters) as dataset:
        data = TrainingSet(dataset, filters)
        symmetries = data.symmetries if split == "training" else 1
        fitted = kind.fitted(data.game, data.size, data.whole_games())
        for epoch in range(epochs):
            random = np.random.default_rng([seed, epoch])
            for positions, indices in _draws(data, split, batch_size, random):
                turns = random.integers(symmetries, size=len(indices))
                yield positions.batch(fitted, indices, turns)


def _draws(
    data: TrainingSet, split: Split, size: int, random: np.random.Generator
) -> Iterator[tuple[Positions, np.ndarray]]:
    """What a window leaves over goes into the next."""
    left: list[pa.Table] = []
    for window in filter(len, data.windows(split, random)):
        table = pa.concat_tables([*left, window])
        positions = Positions(table, data.census)
        order = random.permutation(len(positions))
        whole = len(order) - len(order) % size
        yield from ((positions, order[at : at + size]) for at in range(0, whole, size))
        left = [narrowed(table, positions.plies_at(order[whole:]))]
    if not left:
        raise KibitzError("There are too few games to hold any out for validation.")
    if left[0].num_rows:
        positions = Positions(left[0], data.census)
        yield positions, random.permutation(len(positions))
