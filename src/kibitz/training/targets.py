"""What a batch should teach where engines have spoken: their best moves, and their scores."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kibitz.data.positions import DRAW, LOSS, WIN, Batch
from kibitz.data.score_scale import ScoreScale
from kibitz.inputs import Inputs
from kibitz.inputs.encoding import TEACHER
from kibitz.inputs.ratings import Rating
from kibitz.model.model import Model

#: In the value's loss, against 1 for a result. A score is far less noisy.
_SCORE_WEIGHT = 4


class Targets:
    def __init__(self, scale: ScoreScale, base: Model | None) -> None:
        """If `base` imitates people, it stands in for them in a teacher's own games."""
        self._scale, self._people = scale, None
        if base and base.imitates and "policy" in base.heads:
            self._people = base.on_one_thread
            ratings = [Rating(0, ""), *base.known_ratings()]
            self._ratings = np.array([each.row() for each in ratings])

    def aimed(self, batch: Batch, weight_of_results: float) -> Batch:
        inputs = batch.inputs
        policy = np.zeros(len(inputs.moves), np.float32)
        policy[batch.played] = 1
        is_teachers = inputs.players == TEACHER
        is_advised = is_teachers | (batch.self_play & batch.has_advice)
        policy = np.where(is_advised[inputs.owners], batch.advice, policy)
        if self._people and (is_persons := batch.self_play & ~is_teachers).any():
            guess = self._guess_of_people(self._people, inputs, is_persons)
            policy = np.where(is_persons[inputs.owners], guess, policy)

        value = np.where(batch.results[:, None] == [WIN, DRAW, LOSS], weight_of_results, 0.0)
        is_scored = ~np.isnan(batch.scores)
        value[is_scored] += _SCORE_WEIGHT * self._scale.chances(batch.scores[is_scored])
        return replace(batch, policy_targets=policy, value_targets=value.astype(np.float32))

    def _guess_of_people(
        self, people: Model, inputs: Inputs, rows: NDArray[np.bool_]
    ) -> NDArray[np.float32]:
        """The `rows` are given ratings of every kind, so that none is forgotten."""
        inputs.ratings[rows] = self._ratings[inputs.keys[rows] % np.uint64(len(self._ratings))]
        logits = people.outputs(inputs).policy
        assert logits is not None
        return np.exp(inputs.log_softmax(logits))
