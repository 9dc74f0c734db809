from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from kibitz._core import Board
from kibitz.model.model import Model
from kibitz.play.choice import Choice
from kibitz.play.judge import Judge
from kibitz.play.minimax import ranked_moves
from kibitz.play.player import Player


@dataclass(frozen=True)
class ValuePlayer(Player):
    """Looks `depth` plies ahead, and asks the network only who is winning."""

    name: str
    judge: Judge
    choice: Choice = field(default_factory=Choice)
    depth: int = 1

    @property
    def network(self) -> Model:
        return self.judge.model

    @property
    def varies(self) -> bool:
        return self.choice.top > 1

    def choose(self, boards: Sequence[Board], random: np.random.Generator) -> list[int]:
        ranked = ranked_moves(boards, self.depth, self.choice, self.judge.scores)
        return [self.choice.pick(moves, random) for moves in ranked]
