"""Turns an engine's scores into chances, on the scale that the games' results bear out."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

#: The usual scale counts for so many positions, since those of a few games prove little.
_PRIOR_POSITIONS = 300
_STRETCHES = np.geomspace(1 / 8, 8, 49)
_MARGINS = (0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1.1, 1.5, 2, 3)
_BENDS = (0, 0.5, 1, 2, 4)
#: Even a mate that an engine sees can be missed.
_MOST_LOG_ODDS = 6


class ScoreScale(NamedTuple):
    #: For each unit of log-odds, in a nearly even position.
    centipawns: float
    #: The log-odds by which a win, or a loss, has to clear a draw.
    margin: float = 0
    #: How much less each further pawn adds. People throw away advantages that would be safe with an
    #: engine, and a straight line through those would make light of small ones.
    bend: float = 0

    @property
    def one_log_odds(self) -> float:
        """The centipawns that make one unit of log-odds."""
        return self.centipawns * (math.sinh(self.bend) / self.bend if self.bend else 1)

    def chances(self, scores: NDArray[np.floating]) -> NDArray[np.float64]:
        """[N, 3] Of a win, a draw and a loss."""
        log_odds = scores.astype(float) / self.centipawns
        log_odds = np.arcsinh(self.bend * log_odds) / self.bend if self.bend else log_odds
        log_odds = log_odds.clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS)
        win, loss = (1 / (1 + np.exp(self.margin - sign * log_odds)) for sign in (1, -1))
        return np.stack([win, (1 - win - loss).clip(0), loss], 1)

    @classmethod
    def fitted(
        cls, scores: NDArray[np.floating], results: NDArray[np.int64], usual: float
    ) -> "ScoreScale":
        """The likeliest, given the movers' `results`: 0 for a win, 1 a draw, 2 a loss."""
        steps = np.round(np.arcsinh(scores / usual) * 16)
        pairs, counts = np.unique(np.stack([steps, results]), axis=1, return_counts=True)
        middles, outcomes = usual * np.sinh(pairs[0] / 16), pairs[1].astype(int)

        def loss(scale: ScoreScale) -> float:
            chances = scale.chances(middles)[np.arange(len(counts)), outcomes]
            prior = _PRIOR_POSITIONS * (np.log(scale.centipawns / usual) ** 2 + scale.bend) / 8
            return float(prior - counts @ np.log(chances + 1e-3))

        choices = product(_STRETCHES.tolist(), _MARGINS, _BENDS)
        return min((cls(usual * stretch, *rest) for stretch, *rest in choices), key=loss)
