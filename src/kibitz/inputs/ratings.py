"""Ratings as a network reads them. The same number means different things on different scales."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import KibitzError
from kibitz.games.ranks import Rank
from kibitz.inputs.chesscom import CHESSCOM_SCALES, from_lichess, to_lichess

#: The scales that a network reads. "online" is Lichess's in chess, and any site's in other games.
SCALES = ("online", "fide")
#: The default network measures ratings from this one. Saved models depend on its value.
CENTRE_RATING = 1800
#: FIDE = 187 + 0.86 x online, as fitted to 3,000 Lichess profiles. See docs/guides/imitating.md.
_FIDE_INTERCEPT = 187
_FIDE_SLOPE = 0.86
_SCALE_NAME = r"([a-z](?:[a-z .-]*[a-z])?|)"
_TYPED_RATING = re.compile(rf"{_SCALE_NAME}[\s:]*([0-9]{{1,9}})(?:\.[0-9]*)?[\s:]*{_SCALE_NAME}")
#: The scale that each typed name stands for, once its spaces, dots and hyphens are removed.
_TYPED_SCALES = {re.sub(r"\W", "", each.lower()): each for each in (*SCALES, *CHESSCOM_SCALES)}


class Rating(NamedTuple):
    """A rating and its scale, which is one of `SCALES` or `CHESSCOM_SCALES`."""

    number: int
    scale: str

    @classmethod
    def parse(cls, given: float | str, usual_scale: str) -> "Rating":
        """Read 1500, "fide:2400", "2400 FIDE", "chesscom-blitz:800" or a shogi rank."""
        if rank := Rank.parse(str(given)):
            return cls(rank.rating, "online")
        found = _TYPED_RATING.fullmatch(str(given).strip().lower())
        name = found and found[1] + found[3]
        scale = _TYPED_SCALES.get(re.sub(r"\W", "", name)) if name else usual_scale
        if not found or not scale or not 0 < int(found[2]) < 10_000:
            raise KibitzError(
                f"A rating of {given} cannot be read. Give a number from 1 to 9999, with its scale "
                "if you like: 1500, online:1500, fide:2400 or chesscom-blitz:800. In shogi a rank "
                "will do: 3kyu."
            )
        return cls(int(found[2]), scale)

    def __str__(self) -> str:
        return f"{self.scale}:{self.number}"

    def for_networks(self) -> "Rating":
        """Return this rating on one of `SCALES`. Only a Chess.com rating changes."""
        if self.scale in CHESSCOM_SCALES:
            return Rating(int(to_lichess(self.number, self.scale)), "online")
        return self

    def on_scale(self, scale: str) -> "Rating":
        """Return the same strength at chess on any scale, to the nearest ten if it is converted."""
        if scale == self.scale:
            return self
        if scale in CHESSCOM_SCALES:
            return Rating(round(int(from_lichess(self.online, scale)), -1), scale)
        known = self.for_networks()
        return known if known.scale == scale else known.converted()

    def converted(self) -> "Rating":
        """Return an online rating as a FIDE rating, or the reverse, to the nearest ten."""
        if self.scale == "fide":
            number, scale = (self.number - _FIDE_INTERCEPT) / _FIDE_SLOPE, "online"
        else:
            number, scale = _FIDE_INTERCEPT + _FIDE_SLOPE * self.number, "fide"
        return Rating(max(10 * round(number / 10), 10), scale)

    @property
    def online(self) -> int:
        """Return the equivalent number on the online scale."""
        return self.on_scale("online").number

    def row(self) -> NDArray[np.float32]:
        """Return a row of `Inputs.ratings`. The rating must be on one of `SCALES`."""
        return np.array([self.number * (scale == self.scale) for scale in SCALES], np.float32)


#: The rating that marks the moves of amateurs whose ranks are unknown. A network that was trained
#: on no other rating treats all ratings alike.
AMATEUR = Rating(CENTRE_RATING, "online")
