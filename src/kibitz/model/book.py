"""One person's openings: how often they chose each move, to be mixed with a network's guess."""

from dataclasses import dataclass, replace

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from kibitz.inputs import Inputs
from kibitz.model.outputs import Outputs

#: Of a person, for a bot of them.
FEWEST_GAMES = 10


@dataclass(frozen=True)
class Book:
    #: `move_keys`, in rising order.
    keys: NDArray[np.uint64]
    #: What each adds to its move's probability, before the probabilities are scaled back to 1.
    weights: NDArray[np.float32]

    @classmethod
    def from_bytes(cls, data: bytes) -> "Book":
        book = cls(**safetensors.numpy.load(data))
        is_whole = book.keys.dtype == np.uint64 and book.weights.shape == (len(book.keys),)
        if not (is_whole and np.all(np.isfinite(book.weights) & (book.weights >= 0))):
            raise ValueError("no book")
        return book

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(vars(self))

    def times(self, weight: float) -> "Book":
        return Book(self.keys, weight * self.weights)

    def mixed_into(self, outputs: Outputs, inputs: Inputs) -> Outputs:
        if outputs.policy is None or not len(self.keys):
            return outputs
        wanted = move_keys(inputs.keys[inputs.owners], inputs.moves)
        places = np.searchsorted(self.keys, wanted).clip(max=len(self.keys) - 1)
        known, policy = self.keys[places] == wanted, inputs.log_softmax(outputs.policy)
        policy[known] = np.logaddexp(policy[known], np.log(self.weights[places[known]]))
        return replace(outputs, policy=policy)


def move_keys(positions: NDArray[np.uint64], moves: NDArray[np.uint16]) -> NDArray[np.uint64]:
    return positions << np.uint64(16) | moves
