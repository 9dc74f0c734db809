"""Who plays the moves of a corpus, and at what level."""

from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kibitz.data import columns
from kibitz.data.columns import mapped, plain_name
from kibitz.inputs.encoding import TEACHER
from kibitz.inputs.ratings import SCALES
from kibitz.records.record import COLOURS
from kibitz.records.table import lengths, per_ply

_BAND, _BANDS = 100, 40
_MOST_NAMES = 200_000
#: A player needs so many moves to get a vector.
_FEWEST_MOVES = 1_500
#: Balancing thins the moves of a band of ratings beyond this share of all, and those of a player
#: beyond this number, but neither to less than the floor.
_FAIR_SHARE, _FAIR_MOVES, _FLOOR = 0.02, 50_000, 0.2
_BULLET_WEIGHT = 0.5
_FAIR_UNRATED = 0.1


class Census:
    """Its arrays are [2, games], in the order of `COLOURS`."""

    def __init__(self) -> None:
        self._moves_by_name: Counter[str] = Counter()
        #: For each scale and band. Band 0 is for unknown ratings.
        self._moves_by_band = np.zeros(len(SCALES) * _BANDS)

    def add(self, table: pa.Table) -> None:
        games = np.repeat(np.arange(table.num_rows), lengths(table["moves"]))
        chosen, black = per_ply(table, "chosen", True), columns.black_moves(table)
        moves = [
            np.bincount(games[chosen & (black == (colour == "black"))], minlength=table.num_rows)
            for colour in COLOURS
        ]
        np.add.at(self._moves_by_band, _bands(table), moves)
        for name, count in zip(_names(table).ravel(), np.ravel(moves).tolist(), strict=True):
            if name:
                self._moves_by_name[name] += count
        if len(self._moves_by_name) > _MOST_NAMES:
            self._moves_by_name = Counter(dict(self._moves_by_name.most_common(_MOST_NAMES // 2)))

    def ratings(self) -> dict[str, dict[str, int]]:
        """For each scale, how many moves are rated on it, and the range that holds 99% of them."""
        found = {}
        for scale, bands in zip(SCALES, self._moves_by_band.reshape(len(SCALES), -1), strict=True):
            if total := bands[1:].sum():
                shares = np.cumsum(bands[1:]) / total
                low, high = _BAND * (1 + np.searchsorted(shares, [0.005, 0.995]))
                found[scale] = {"moves": int(total), "low": int(low), "high": int(high) + _BAND}
        return found

    @property
    def has_two_groups(self) -> bool:
        """Whether a fair share of the moves have no rating, and all the others have the same."""
        bands = self._moves_by_band.reshape(len(SCALES), -1)
        is_fair = bands[:, 0].sum() > _FAIR_UNRATED * bands.sum()
        return bool(is_fair and np.count_nonzero(bands[:, 1:]) == 1)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        frequent = self._moves_by_name.most_common(TEACHER - 1)
        names = [name for name, moves in frequent if moves >= _FEWEST_MOVES]
        return {name: number for number, name in enumerate(names, 1)}

    def players(self, table: pa.Table) -> NDArray[np.int32]:
        """As in `Inputs.players`."""
        return _of_each(table, self._numbers).astype(np.int32)

    def weights(self, table: pa.Table) -> NDArray[np.float64]:
        """The share of each side's moves that an even mix of levels and people would keep."""
        in_band = self._moves_by_band[_bands(table)] / self._moves_by_band.sum()
        excesses = in_band / _FAIR_SHARE, _of_each(table, self._moves_by_name) / _FAIR_MOVES
        by_band, by_player = (1 / excess.clip(1, 1 / _FLOOR) for excess in excesses)
        by_speed = np.where(columns.speeds(table) == "bullet", _BULLET_WEIGHT, 1)
        return np.asarray(by_band * by_player * by_speed)


def _names(table: pa.Table) -> NDArray[np.str_]:
    return np.array([mapped(table[colour], plain_name) for colour in COLOURS])


def _of_each(table: pa.Table, by_name: dict[str, int]) -> NDArray[Any]:
    return np.array(
        [mapped(table[colour], lambda name: by_name.get(plain_name(name), 0)) for colour in COLOURS]
    )


def _bands(table: pa.Table) -> NDArray[np.int64]:
    ratings = columns.ratings(table)
    bands = np.where(ratings > 0, (ratings // _BAND).clip(1, _BANDS - 1), 0)
    return np.asarray(_BANDS * columns.rating_scales(table) + bands)
