"""What a batch should teach where engines have spoken: their best moves, and their scores."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from kibitz.data.positions import Batch
from kibitz.data.score_scale import ScoreScale
from kibitz.games.results import DRAW, LOSS, WIN
from kibitz.inputs.encoding import TEACHER
from kibitz.inputs.ratings import Rating
from kibitz.model.model import Model

#: In the value's loss, against 1 for a result. A score is far less noisy.
USUAL_SCORE_WEIGHT = 4
#: For a base that has only a teacher's judgement left to learn.
PUPILS_SCORE_WEIGHT = 24


class Targets:
    def __init__(self, scale: ScoreScale, score_weight: float, base: Model | None) -> None:
        """If `base` imitates people, it stands in for them in the games of a teacher."""
        self._scale, self._score_weight, self._people = scale, score_weight, None
        if base and base.imitates and "policy" in base.heads:
            self._people = base.on_one_thread
            ratings = [Rating(0, ""), *base.ratings.known()]
            self._ratings = np.array([each.row() for each in ratings])

    def aimed(self, batch: Batch, weight_of_results: float) -> Batch:
        inputs = batch.inputs
        policy = np.zeros(len(inputs.moves), np.float32)
        policy[batch.played] = 1
        is_teachers = inputs.players == TEACHER
        is_advised = is_teachers | (batch.self_play & batch.has_advice)
        policy = np.where(is_advised[inputs.owners], batch.advice, policy)
        if self._people and (is_persons := batch.labelled & ~is_teachers).any():
            guess = self._guess_of_people(self._people, batch, is_persons)
            policy = np.where(is_persons[inputs.owners], guess, policy)

        value = np.where(batch.results[:, None] == [WIN, DRAW, LOSS], weight_of_results, 0.0)
        is_scored = ~np.isnan(batch.scores)
        value[is_scored] += self._score_weight * self._scale.chances(batch.scores[is_scored])
        return replace(batch, policy_targets=policy, value_targets=value.astype(np.float32))

    def _guess_of_people(
        self, people: Model, batch: Batch, rows: NDArray[np.bool_]
    ) -> NDArray[np.float32]:
        """Rows of self-play are given ratings of every kind, so that none is forgotten."""
        inputs, unrated = batch.inputs, rows & batch.self_play
        choices = inputs.keys[unrated] % np.uint64(len(self._ratings))
        inputs.ratings[unrated], inputs.players[rows] = self._ratings[choices], 0
        logits = people.outputs(inputs).policy
        assert logits is not None
        return np.exp(inputs.log_softmax(logits))
