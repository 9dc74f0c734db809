"""Predicts when people resign, when they agree a draw, and how long they think.

Each habit is a network with one small hidden layer, which reads the features in
`kibitz.play.situations`. `tools/habits.py` fits the networks.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from kibitz.data.score_scale import expected_scores
from kibitz.model.bundled import FOLDER
from kibitz.play.situations import Floats, Situations
from kibitz.time_control import TimeControl

FILE = FOLDER / "habits.safetensors"
#: A bot resigns only if the evaluator scores the game below this.
_LOST_LOG_ODDS = -1.5
#: The value for people must be below this too, so that a person would see the game as lost.
_LOST_HUMAN_VALUE = -0.5
#: A draw is agreed only if the evaluator's score is within this distance of zero.
_LEVEL_LOG_ODDS = 0.5
#: Features are clipped to this many standard deviations, so that nothing is extrapolated far.
_MAX_DEVIATIONS = 4


class HabitNetwork(NamedTuple):
    """The weights of one habit's network. Call it with rows of features to get one output each."""

    means: Floats
    #: The factors that standardise the features. A feature that never varied has the factor 0.
    scales: Floats
    #: The weights and biases of the hidden layer.
    first: Floats
    biases: Floats
    #: The weights and bias of the output.
    second: Floats
    bias: Floats

    def standardised(self, rows: Floats) -> Floats:
        return ((rows - self.means) * self.scales).clip(-_MAX_DEVIATIONS, _MAX_DEVIATIONS)

    def __call__(self, rows: Floats) -> Floats:
        hidden = np.tanh(self.standardised(rows) @ self.first + self.biases)
        return np.asarray(hidden @ self.second + self.bias)


@cache
def _habits() -> dict[str, HabitNetwork]:
    saved = safetensors.numpy.load_file(FILE)
    names = {key.rpartition("/")[0] for key in saved}
    return {
        name: HabitNetwork(*(saved[f"{name}/{each}"] for each in HabitNetwork._fields))
        for name in names
    }


def is_known(game: str, ending: str) -> bool:
    """Return whether enough of the game's records had this ending for a habit to be fitted."""
    return f"{game}/{ending}" in _habits()


def where_possible(ending: str, seen: Situations) -> NDArray[np.bool_]:
    """Return which turns are lost enough for "resignation", or level enough for "agreement"."""
    if ending == "resignation":
        return (seen.log_odds < _LOST_LOG_ODDS) & (seen.human_values < _LOST_HUMAN_VALUE)
    return abs(seen.log_odds) < _LEVEL_LOG_ODDS


def chances(game: str, ending: str, seen: Situations) -> Floats:
    """Return the probability at each turn that the game ends by "resignation" or "agreement"."""
    if not (habit := _habits().get(f"{game}/{ending}")):
        return np.zeros(len(seen.log_odds))
    return np.asarray(where_possible(ending, seen) * expected_scores(habit(seen.standings)))


def usual_seconds(control: TimeControl, clocks: Floats) -> Floats:
    """Return a typical time for a move with each clock. Thinking times are learnt in this unit."""
    return clocks / 40 + control.increment + control.byoyomi + 0.1


def pace_columns(seen: Situations, control: TimeControl, clocks: Floats, others: Floats) -> Floats:
    """Return the features that predict thinking time.

    `clocks` holds the mover's seconds at each turn, and `others` holds the opponent's.
    """
    extra = control.increment + control.byoyomi
    clock_features = [
        np.log(clocks + extra + 1),
        (clocks + 40 * extra) / control.seconds,
        np.log((clocks + extra + 5) / (others + extra + 5)),
        extra / usual_seconds(control, clocks),
    ]
    return np.column_stack([seen.standings, seen.moves, *clock_features])


def seconds(seen: Situations, control: TimeControl, clocks: Floats, others: Floats) -> Floats:
    """Return how long a person would think about each move.

    Only chess has enough records with clocks to learn from, so its habit serves all games.
    """
    logs = _habits()["pace"](pace_columns(seen, control, clocks, others))
    return usual_seconds(control, clocks) * np.exp(logs)
