"""When people resign, when they agree a draw, and how long they think.

Each is a network of one small layer over a turn's situation. `tools/habits.py` fits them.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from kibitz.model.bundled import FOLDER
from kibitz.play.situations import Floats, Situations
from kibitz.time_control import TimeControl

FILE = FOLDER / "habits.safetensors"
#: A bot gives up only a game that is lost, and that people see to be lost.
_LOST_LOG_ODDS, _LOST_HOPE = -1.5, -0.5
_LEVEL_LOG_ODDS = 0.5
#: A column counts as at most so many deviations from its mean, so that nothing is extrapolated far.
_REACH = 4


class Habit(NamedTuple):
    means: Floats
    #: 0 for a column that never varied.
    scales: Floats
    first: Floats
    biases: Floats
    second: Floats
    bias: Floats

    def standardised(self, rows: Floats) -> Floats:
        return ((rows - self.means) * self.scales).clip(-_REACH, _REACH)

    def __call__(self, rows: Floats) -> Floats:
        hidden = np.tanh(self.standardised(rows) @ self.first + self.biases)
        return np.asarray(hidden @ self.second + self.bias)


@cache
def _habits() -> dict[str, Habit]:
    saved = safetensors.numpy.load_file(FILE)
    names = {key.rpartition("/")[0] for key in saved}
    return {name: Habit(*(saved[f"{name}/{each}"] for each in Habit._fields)) for name in names}


def is_known(game: str, ending: str) -> bool:
    """Whether enough of the game's records end so."""
    return f"{game}/{ending}" in _habits()


def where_possible(ending: str, seen: Situations) -> NDArray[np.bool_]:
    """Which turns may end so."""
    if ending == "resignation":
        return (seen.log_odds < _LOST_LOG_ODDS) & (seen.hopes < _LOST_HOPE)
    return abs(seen.log_odds) < _LEVEL_LOG_ODDS


def chances(game: str, ending: str, seen: Situations) -> Floats:
    """That a game ends by "resignation", or by "agreement", at each turn."""
    if not (habit := _habits().get(f"{game}/{ending}")):
        return np.zeros(len(seen.log_odds))
    return np.asarray(where_possible(ending, seen) * (1 + np.tanh(habit(seen.standings) / 2)) / 2)


def usual_seconds(control: TimeControl, clocks: Floats) -> Floats:
    """The unit that the pace is learnt in."""
    return clocks / 40 + control.increment + control.byoyomi + 0.1


def pace_columns(seen: Situations, control: TimeControl, clocks: Floats, others: Floats) -> Floats:
    """`clocks` are the movers', and `others` their opponents'."""
    extra = control.increment + control.byoyomi
    of_clocks = [
        np.log(clocks + extra + 1), (clocks + 40 * extra) / control.seconds,
        np.log((clocks + extra + 5) / (others + extra + 5)), extra / usual_seconds(control, clocks),
    ]  # fmt: skip
    return np.column_stack([seen.standings, seen.moves, *of_clocks])


def seconds(seen: Situations, control: TimeControl, clocks: Floats, others: Floats) -> Floats:
    """How long each move takes. Only chess has the clocks to learn from, so it serves all games."""
    logs = _habits()["pace"](pace_columns(seen, control, clocks, others))
    return usual_seconds(control, clocks) * np.exp(logs)
