"""Ratings as a network reads them. The same number means different things on different scales."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import KibitzError
from kibitz.games.ranks import Rank

SCALES = ("online", "fide")
#: The default network counts ratings from here. Saved models depend on it.
MIDDLE = 1800
#: FIDE = 187 + 0.86 x online, as fitted to 3,000 Lichess profiles. See docs/imitating.md.
_FIDE_AT_ZERO, _FIDE_A_POINT = 187, 0.86
_TEXT = re.compile(r"([a-z]*)[\s:]*([0-9]{1,9})(?:\.[0-9]*)?[\s:]*([a-z]*)")


class Rating(NamedTuple):
    number: int
    scale: str

    @classmethod
    def parse(cls, given: float | str, usual_scale: str) -> "Rating":
        """From 1500, "fide:2400", "2400 FIDE" or a shogi rank."""
        if rank := Rank.parse(str(given)):
            return cls(rank.rating, "online")
        found = _TEXT.fullmatch(str(given).strip().lower())
        scale = found and (found[1] + found[3] or usual_scale)
        if not found or scale not in SCALES or not 0 < int(found[2]) < 10_000:
            raise KibitzError(
                f"A rating of {given} cannot be read. Give a number from 1 to 9999, with its scale "
                "if you like: 1500, online:1500 or fide:2400. In shogi a rank will do: 3kyu."
            )
        return cls(int(found[2]), scale)

    def __str__(self) -> str:
        return f"{self.scale}:{self.number}"

    def converted(self) -> "Rating":
        """The same strength at chess on the other scale, to the nearest ten."""
        if self.scale == "fide":
            number, scale = (self.number - _FIDE_AT_ZERO) / _FIDE_A_POINT, "online"
        else:
            number, scale = _FIDE_AT_ZERO + _FIDE_A_POINT * self.number, "fide"
        return Rating(max(10 * round(number / 10), 10), scale)

    @property
    def online(self) -> int:
        return (self if self.scale == "online" else self.converted()).number

    def row(self) -> NDArray[np.float32]:
        """As in `Inputs.ratings`."""
        return np.array([self.number * (scale == self.scale) for scale in SCALES], np.float32)


#: Marks the moves of amateurs whose ranks are unknown. A network that has seen only the middle
#: takes all ratings alike.
AMATEUR = Rating(MIDDLE, "online")
