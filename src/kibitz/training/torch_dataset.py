"""`kibitz.torch_dataset`: positions for a `DataLoader`."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor
from torch.utils.data import Dataset

from kibitz.data.encodings import encoding_named
from kibitz.data.filters import Filters
from kibitz.data.positions import Positions
from kibitz.data.preparing import as_dataset
from kibitz.data.training_set import Split, TrainingSet
from kibitz.errors import KibitzError, check_choice
from kibitz.games import GAMES
from kibitz.inputs import Encoding
from kibitz.records.sources import Paths

#: The others have a row for each legal move, or no moves at all.
_WITH_LABELS = ("pieces", "one-plane")


class Sample(NamedTuple):
    #: [planes, rows, columns] float32
    planes: Tensor
    #: The label of the move played, and [labels] which are legal.
    move: Tensor
    legal: Tensor
    #: For the mover: 0 win, 1 draw, 2 loss, or -1 if the game has no result.
    result: Tensor
    #: The mover's, or 0.
    rating: Tensor


class TorchDataset(Dataset[Sample]):
    """It can be pickled, for workers that are spawned."""

    def __init__(self, table: pa.Table, encoding: str, symmetries: int) -> None:
        self._table, self._encoding_name, self._symmetries = table, encoding, symmetries
        #: `planes`, `size` and `labels`.
        self.shapes = self._encoding.shapes()

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k not in ("_positions", "_encoding")}

    @cached_property
    def _positions(self) -> Positions:
        return Positions(self._table)

    @cached_property
    def _encoding(self) -> Encoding:
        game, size = (self._table[name][0].as_py() for name in ("game", "size"))
        return encoding_named(self._encoding_name)(GAMES[game], size)

    def __len__(self) -> int:
        return len(self._positions)

    def __getitem__(self, index: int) -> Sample:
        return self.__getitems__([index])[0]

    def __getitems__(self, indices: Sequence[int]) -> list[Sample]:
        """A `DataLoader` asks for a whole batch in this way."""
        turns = torch.randint(self._symmetries, [len(indices)]).numpy()
        batch = self._positions.batch(self._encoding, np.asarray(indices), turns)
        planes, labels = batch.inputs.arrays(["planes", "labels"]).values()
        legal = np.zeros((len(batch), self.shapes["labels"]), bool)
        legal[batch.inputs.owners, labels] = True
        planes, ratings = planes.transpose(0, 3, 1, 2), batch.inputs.ratings.max(1)
        arrays = planes.astype(np.float32), batch.played_labels, legal, batch.results, ratings
        return list(map(Sample, *map(torch.from_numpy, arrays)))


def torch_dataset(
    records: Paths,
    *,
    encoding: str = "pieces",
    split: Split = "training",
    filters: Filters | None = None,
) -> TorchDataset:
    """A `torch.utils.data.Dataset` of positions, with the `shapes` that a network needs.

    A sample has `planes`, `move`, `legal`, `result` and `rating`. `split` is as in `batches`. It
    holds the games in memory, and makes each position's planes when they are asked for.
    """
    check_choice("encoding", encoding, _WITH_LABELS)
    with as_dataset(records, filters := filters or Filters()) as dataset:
        data = TrainingSet(dataset, filters)
        table = pa.concat_tables(data.windows(split, np.random.default_rng(0)))
    if not table.num_rows:
        raise KibitzError("There are too few games to hold any out for validation.")
    return TorchDataset(table, encoding, data.symmetries if split == "training" else 1)
