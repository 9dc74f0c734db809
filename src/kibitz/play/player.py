from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from kibitz._core import Board
from kibitz.model.model import Model


class Forfeit(NamedTuple):
    """What an outside engine does in place of a move."""

    #: As a record names it.
    ending: str
    reason: str


class Player(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def game(self) -> str | None:
        """None if it can play any."""

    @property
    def model(self) -> Model | None: ...

    @property
    def is_deterministic(self) -> bool:
        """Whether it is known always to answer one position with one move."""

    def for_openings(self) -> "Player":
        """One that varies, and plays sensible first moves."""

    def choose(
        self, boards: Sequence[Board], random: np.random.Generator
    ) -> Sequence[int | Forfeit]:
        """A legal move for each board. Many at once let a network work in batches."""
