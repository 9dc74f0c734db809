"""A place in the stream of training samples, and the samples drawn there."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.data.positions import Batch, Positions
from kibitz.inputs import Encoding
from kibitz.inputs.encoding import TEACHER

#: The shares of samples whose rating, and whose player, is hidden, so that "unknown" is learnt too.
_HIDDEN_RATINGS, _HIDDEN_PLAYERS = 0.1, 0.3
#: The share of samples with advice that show the teacher to move. The rest show a person.
_TEACHERS_SHARE = 0.6


class Cursor(NamedTuple):
    """Where a stream of batches goes on from."""

    epoch: int = 0
    window: int = 0
    batch: int = 0


class Draw(NamedTuple):
    """The samples of a batch that has not been made yet."""

    positions: Positions
    indices: NDArray[np.int32]
    symmetries: NDArray[np.uint8]
    #: From 0 to 1, to decide what is hidden.
    chances: NDArray[np.float32]

    def part(self, part: slice) -> "Draw":
        return Draw(self.positions, self.indices[part], self.symmetries[part], self.chances[part])

    def batch(self, encoding: Encoding) -> Batch:
        return self.positions.batch(encoding, self.indices, self.symmetries)

    def batch_to_learn(self, encoding: Encoding) -> Batch:
        batch = self.batch(encoding)
        inputs = batch.inputs
        # An engine's score knows nothing of who is playing.
        inputs.leads[:] = self.positions.rating_leads(batch) * np.isnan(batch.scores)
        inputs.ratings[self.chances < _HIDDEN_RATINGS] = 0
        inputs.players[(self.chances < _HIDDEN_PLAYERS) | batch.self_play] = 0
        # The later digits of a chance are a fresh one.
        is_teachers = batch.has_advice & (self.chances * 256 % 1 < _TEACHERS_SHARE)
        inputs.players[is_teachers], inputs.ratings[is_teachers] = TEACHER, 0
        return batch
