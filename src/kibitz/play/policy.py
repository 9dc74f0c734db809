from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kibitz._core import Board
from kibitz.games.inputs import Inputs
from kibitz.model.model import Model


@dataclass(frozen=True)
class PolicyPlayer:
    """Plays from the network's move probabilities alone, with no look-ahead."""

    name: str
    model: Model
    #: 0 plays the likeliest move, and 1 plays each move as often as the network expects it.
    temperature: float = 0
    rating: int | None = None

    @property
    def is_deterministic(self) -> bool:
        return self.temperature == 0

    def choose(self, boards: Sequence[Board], random: np.random.Generator) -> list[int]:
        inputs = Inputs.of(boards, self.rating)
        logits, _ = self.model.outputs(inputs)
        # The largest of the logits plus Gumbel noise is a draw from their softmax.
        scores = logits + self.temperature * random.gumbel(size=len(logits))
        spans = zip(inputs.offsets, inputs.offsets[1:], strict=False)
        return [int(inputs.moves[start + scores[start:end].argmax()]) for start, end in spans]
