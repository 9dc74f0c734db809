"""What a move is played under, as a network reads it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import KibitzError
from kibitz.inputs.ratings import Rating
from kibitz.time_control import TimeControl

#: A clock that is known shows at least so many seconds.
LEAST_SECONDS = 0.1


class Circumstances(NamedTuple):
    """Each is 0 where it is unknown."""

    #: The seconds that the time control gives for forty moves, and that it adds for each.
    control: float = 0
    increment: float = 0
    #: Seconds left before the move.
    clock: float = 0
    opponents_clock: float = 0
    #: 1 if both ratings are known, and then the mover's less the opponent's.
    knows_opponent: float = 0
    rating_gap: float = 0

    @classmethod
    def of(
        cls,
        control: TimeControl | None,
        clock: float | None = None,
        opponents_clock: float | None = None,
        rating_gap: float | None = None,
    ) -> "Circumstances":
        control = control or TimeControl()
        own, other = (
            0 if each is None else max(each, LEAST_SECONDS) for each in (clock, opponents_clock)
        )
        added = control.increment + control.byoyomi
        return cls(control.seconds, added, own, other, rating_gap is not None, rating_gap or 0)

    @classmethod
    def typed(
        cls, control: str | None, clock: float | None, own: Rating | None, opponent: Rating | None
    ) -> "Circumstances":
        """The opponent is taken to have as much time left."""
        if clock is not None and not 0 <= clock < math.inf:
            raise KibitzError(f"--clock {clock}: give the seconds that are left.")
        if opponent and not own:
            raise KibitzError("--opponent needs --rating too: it is their difference that counts.")
        gap = own.online - opponent.online if own and opponent else None
        return cls.of(None if control is None else TimeControl.typed(control), clock, clock, gap)

    def for_opponent(self) -> "Circumstances":
        return self._replace(
            clock=self.opponents_clock, opponents_clock=self.clock, rating_gap=-self.rating_gap
        )

    def row(self) -> NDArray[np.float32]:
        """As in `Inputs.circumstances`."""
        return np.array(self, np.float32)


CONTROL, CLOCKS, OPPONENT = slice(0, 2), slice(2, 4), slice(4, 6)
