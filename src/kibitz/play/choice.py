from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Choice:
    """Which of its ranked moves a player takes."""

    rank: int = 1
    #: It picks at random among so many, from `rank` down.
    top: int = 1
    #: Turns the ranking over.
    to_lose: bool = False

    @property
    def sign(self) -> int:
        return -1 if self.to_lose else 1

    @property
    def deepest_rank(self) -> int:
        return self.rank + self.top - 1

    def pick(self, ranked: Sequence[int], random: np.random.Generator) -> int:
        """With too few moves for its rank, it takes the last."""
        candidates = ranked[min(self.rank, len(ranked)) - 1 : self.deepest_rank]
        return candidates[int(random.integers(len(candidates)))]
