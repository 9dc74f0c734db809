"""Converts engine scores to win, draw and loss probabilities, fitted to the games' results."""

import math
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

#: The weight of the prior that favours the usual scale, in positions. It is needed because the
#: positions of a few games prove little.
_PRIOR_POSITIONS = 300
# The fit tries every combination of these values. A stretch multiplies the usual `centipawns`.
_STRETCHES = np.geomspace(1 / 8, 8, 49)
_MARGINS = (0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.1, 1.5, 2, 3)
_BENDS = (0, 0.5, 1, 2, 4)
#: Log-odds are clipped to this, because a player can miss even a mate that an engine sees.
_MAX_LOG_ODDS = 6


def expected_scores(log_odds: NDArray[Any]) -> NDArray[Any]:
    """Return the logistic function of the `log_odds`, in a form that cannot overflow."""
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)


class ScoreScale(NamedTuple):
    """A logistic model of a game's result, given an engine's score."""

    #: The centipawns for each unit of log-odds, in a nearly even position.
    centipawns: float
    #: The log-odds at which a win becomes as likely as not. A larger margin means more draws.
    margin: float = 0
    #: How strongly large scores are compressed, or 0 for not at all. People throw away advantages
    #: that an engine would convert, so a linear fit would underrate small advantages.
    bend: float = 0

    @property
    def one_log_odds(self) -> float:
        """The score in centipawns at which the log-odds reach 1, allowing for `bend`."""
        return self.centipawns * (math.sinh(self.bend) / self.bend if self.bend else 1)

    def chances(self, scores: NDArray[np.floating]) -> NDArray[np.float64]:
        """Return the probabilities of a win, a draw and a loss for each score, as [N, 3]."""
        log_odds = scores.astype(float) / self.centipawns
        log_odds = np.arcsinh(self.bend * log_odds) / self.bend if self.bend else log_odds
        log_odds = log_odds.clip(-_MAX_LOG_ODDS, _MAX_LOG_ODDS)
        win, loss = (1 / (1 + np.exp(self.margin - sign * log_odds)) for sign in (1, -1))
        return np.stack([win, (1 - win - loss).clip(0), loss], 1)

    @classmethod
    def fitted(
        cls, scores: NDArray[np.floating], results: NDArray[np.int64], usual: float
    ) -> "ScoreScale":
        """Return the scale that best explains the movers' `results`, given their `scores`.

        A result is 0 for a win, 1 for a draw and 2 for a loss. `usual` is the game's usual value of
        `centipawns`, which the prior favours.
        """
        steps = np.round(np.arcsinh(scores / usual) * 16)
        pairs, counts = np.unique(np.stack([steps, results]), axis=1, return_counts=True)
        middles, outcomes = usual * np.sinh(pairs[0] / 16), pairs[1].astype(int)

        def loss(scale: ScoreScale) -> float:
            chances = scale.chances(middles)[np.arange(len(counts)), outcomes]
            prior = _PRIOR_POSITIONS * (np.log(scale.centipawns / usual) ** 2 + scale.bend) / 8
            return float(prior - counts @ np.log(chances + 1e-3))

        choices = product(_STRETCHES.tolist(), _MARGINS, _BENDS)
        return min((cls(usual * stretch, *rest) for stretch, *rest in choices), key=loss)
