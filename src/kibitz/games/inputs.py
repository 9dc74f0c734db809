"""Positions as a network sees them. The same code serves training and play."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz import _core

#: The arguments of a network's `forward`, in order, which are also its graph's input names.
NETWORK_INPUTS = ("planes", "globals", "ratings", "owners", "origins", "destinations", "facts")


@dataclass(frozen=True)
class Inputs:
    """B positions of one board size and all their M legal moves, seen from the mover's side."""

    #: [B, rows, columns, planes], 0 or 1.
    planes: NDArray[np.uint8]
    #: [B, features] that belong to no square.
    globals: NDArray[np.float32]
    #: [B] The mover's rating, or 0 if it is unknown.
    ratings: NDArray[np.float32]
    #: [B + 1] The moves of position i are those from offsets[i] up to offsets[i + 1].
    offsets: NDArray[np.int64]
    #: [M] Move codes.
    moves: NDArray[np.uint16]
    #: [M] The position that each move belongs to.
    owners: NDArray[np.int32]
    #: [M] Squares, counted through the whole batch. A drop or a stone has one square twice.
    origins: NDArray[np.int32]
    destinations: NDArray[np.int32]
    #: [M, facts] Rows of an embedding table.
    facts: NDArray[np.int32]
    #: How many rows that table has.
    fact_rows: int

    def __len__(self) -> int:
        return len(self.ratings)

    @classmethod
    def from_core(cls, arrays: dict[str, Any], ratings: Sequence[float] | NDArray[Any]) -> "Inputs":
        count, size = len(ratings), arrays["size"]
        offsets = np.concatenate([[0], arrays["move_ends"]])
        return cls(
            planes=arrays["planes"].reshape(count, size, size, -1),
            globals=arrays["globals"].reshape(count, -1),
            ratings=np.asarray(ratings, np.float32),
            offsets=offsets,
            moves=arrays["moves"],
            owners=np.repeat(np.arange(count, dtype=np.int32), np.diff(offsets)),
            origins=arrays["origins"],
            destinations=arrays["destinations"],
            facts=arrays["facts"].reshape(offsets[-1], -1),
            fact_rows=arrays["fact_rows"],
        )

    @classmethod
    def of(cls, boards: Sequence[_core.Board], rating: float | None = None) -> "Inputs":
        """Each board must have a legal move."""
        return cls.from_core(_core.encode(list(boards)), [rating or 0] * len(boards))

    def for_network(self) -> dict[str, NDArray[Any]]:
        return {name: getattr(self, name) for name in NETWORK_INPUTS}

    def log_softmax(self, logits: NDArray[np.float32]) -> NDArray[np.float32]:
        """[M] Log-probabilities within each position."""
        shifted = logits - np.maximum.reduceat(logits, self.offsets[:-1])[self.owners]
        totals = np.add.reduceat(np.exp(shifted), self.offsets[:-1])
        return np.asarray(shifted - np.log(totals)[self.owners], np.float32)
