"""An NNUE as a model file holds it, run by the core."""

from typing import Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from kibitz._core import Network, sparse_layout
from kibitz.data.score_scale import ScoreScale
from kibitz.inputs import Inputs
from kibitz.model.outputs import Outputs

#: The architecture's name.
NNUE = "nnue"


class Evaluator:
    input_names = ("active", "view_ends", "buckets")

    def __init__(
        self, game: str, rows: NDArray[np.int16], heads: NDArray[np.int16], scale: ScoreScale
    ) -> None:
        """`scale` turns the network's log-odds into chances of a win, a draw and a loss."""
        self.rows, self.heads, self.scale = rows, heads, scale
        self.network = Network(game, rows.ravel(), heads.ravel())

    @classmethod
    def from_bytes(cls, game: str, weights: bytes) -> Self:
        saved = safetensors.numpy.load(weights)
        return cls(game, saved["rows"], saved["heads"], ScoreScale(*saved["scale"].tolist()))

    @classmethod
    def untrained(cls, game: str) -> Self:
        """It adds up what pieces, or patterns of stones, are usually worth."""
        layout = sparse_layout(game)
        rows = np.zeros((len(layout["worths"]), Network.BLOCK), np.int16)
        rows[:, 0] = np.round(layout["worths"] * Network.ONE)
        return cls(
            game, rows, np.zeros((layout["buckets"], 2, Network.BLOCK), np.int16), ScoreScale(1)
        )

    def to_bytes(self) -> bytes:
        scale = np.array(self.scale, np.float32)
        return safetensors.numpy.save({"rows": self.rows, "heads": self.heads, "scale": scale})

    def log_odds(self, inputs: Inputs) -> NDArray[np.float32]:
        """[B] Of the mover's expected score."""
        return self.network.log_odds(**inputs.arrays(self.input_names))

    def outputs(self, inputs: Inputs) -> Outputs:
        chances = self.scale.chances(self.log_odds(inputs))
        return Outputs(value=np.log(chances + 1e-9).astype(np.float32))
