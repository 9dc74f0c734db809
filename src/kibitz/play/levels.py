"""Plays like a person of some strength, by a search that stays close to the policy.

A move is drawn in proportion to prior ^ (1 / temperature) x exp(care x value), after piKL (Jacob et
al., 2022). So the mistakes are those that people make, less those that a short search can see.
"""

import math

import numpy as np

from kibitz.games import Game
from kibitz.games.searching import Level
from kibitz.inputs.circumstances import Circumstances
from kibitz.play.turn import Line, Turn
from kibitz.time_control import TimeControl

#: Level 1, and what each further one adds.
_FIRST_RATING, _RATING_STEP = 600, 400
#: The ladders are for this time control, which a game without a clock counts as.
USUAL_CONTROL = TimeControl(600)
#: A level searches as one so much higher for each doubling of the time, within these doublings.
_A_DOUBLING, _DOUBLINGS = 80, (-4, 2)
#: The opening is as varied as people's, at any level.
_OPENING_PLIES = 8
#: A move that is so much less likely than the likeliest is played only if the search prefers it.
#: A temperature over 1 reaches further down.
_UNHEARD_OF = 0.01
#: Taken off the value of a move, over the root of its visits.
_DOUBT = 0.15


def rating_of_level(number: int) -> int:
    return _FIRST_RATING + _RATING_STEP * (number - 1)


def level_at(game: Game, rating: float) -> Level:
    """Between two rungs of the game's ladder, or at its nearer end."""
    rungs = np.log1p(np.array(game.levels, float))
    return Level(*(np.expm1(np.interp(np.log1p(rating), rungs[:, 0], each)) for each in rungs.T))


def under(game: Game, level: Level, control: TimeControl | None) -> Level:
    """People calculate less in a faster game."""
    seconds = (control or USUAL_CONTROL).seconds
    doublings = np.clip(math.log2(seconds / USUAL_CONTROL.seconds), *_DOUBLINGS)
    return level_at(game, level.rating + _A_DOUBLING * doublings) if doublings else level


def circumstances(turn: Turn) -> Circumstances:
    """Those of a person in that turn."""
    if not turn.control:
        return Circumstances.of(USUAL_CONTROL)
    clock = turn.limits.allowance
    other = clock if turn.other_clock is None else turn.other_clock + turn.control.byoyomi
    return Circumstances.of(turn.control, clock, other)


def drawn(level: Level, lines: list[Line], ply: int, random: np.random.Generator) -> int:
    """An index into `lines`, which are in the search's order."""
    priors, visits, values = np.array([[each.prior, each.visits, each.value] for each in lines]).T
    temperature = max(level.temperature, ply < _OPENING_PLIES)
    scores = np.log(priors) / temperature + level.care * (values - _DOUBT / np.sqrt(visits + 1))
    scores[1:][priors[1:] < _UNHEARD_OF ** max(temperature, 1) * priors.max()] = -np.inf
    return int(np.argmax(scores + random.gumbel(size=len(lines))))
