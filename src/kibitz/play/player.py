from collections.abc import Sequence
from typing import Protocol

import numpy as np

from kibitz._core import Board
from kibitz.model.model import Model


class Player(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def model(self) -> Model | None:
        """None if it can play any game."""

    @property
    def is_deterministic(self) -> bool:
        """Whether it always answers one position with one move."""

    def for_openings(self) -> "Player":
        """One that varies, and plays sensible first moves."""

    def choose(self, boards: Sequence[Board], random: np.random.Generator) -> list[int]:
        """A legal move for each board. Many at once let a network work in batches."""
