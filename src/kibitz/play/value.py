from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from kibitz._core import Board
from kibitz.model.model import Model
from kibitz.play.choice import Choice
from kibitz.play.judge import Judge
from kibitz.play.minimax import ranked_moves


@dataclass(frozen=True)
class ValuePlayer:
    """Looks `depth` plies ahead, and asks the network only who is winning."""

    name: str
    judge: Judge
    choice: Choice = field(default_factory=Choice)
    depth: int = 1

    @property
    def model(self) -> Model:
        return self.judge.model

    @property
    def game(self) -> str:
        return self.model.game

    @property
    def is_deterministic(self) -> bool:
        return self.choice.top == 1

    def for_openings(self) -> "ValuePlayer":
        return replace(self, choice=Choice(top=5), depth=1)

    def choose(self, boards: Sequence[Board], random: np.random.Generator) -> list[int]:
        ranked = ranked_moves(boards, self.depth, self.choice, self.judge.scores)
        return [self.choice.pick(moves, random) for moves in ranked]
