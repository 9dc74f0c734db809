from collections.abc import Sequence

import numpy as np

from kibitz._core import Board


class RandomPlayer:
    """Every legal move is equally likely."""

    name = "random"
    game = model = None
    is_deterministic = False

    def for_openings(self) -> "RandomPlayer":
        return self

    def choose(self, boards: Sequence[Board], random: np.random.Generator) -> list[int]:
        return [moves[random.integers(len(moves))] for moves in map(Board.legal_moves, boards)]
