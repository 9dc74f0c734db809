"""How well a network's outputs match what was played, each measure beside its baseline."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kibitz.data.positions import Positions
from kibitz.games import Game
from kibitz.inputs import Encoding
from kibitz.model.measures import CHANCE_BANDS, Network, Scored, counted_by, means
from kibitz.records.table import numbers

#: The intervals resample whole games. Beyond this many, they are resampled in groups.
_GROUPS = 4096
_RESAMPLES = 1000


@dataclass(frozen=True)
class Evaluation:
    """Rates are from 0 to 1, losses are in nats, and intervals are 95%.

    A measure is None if the model lacks the head for it. The baselines are a random legal move's,
    and for results, knowing only how often each colour wins in these positions.
    """

    games: int
    positions: int
    top1: float | None = None
    top1_low: float | None = None
    top1_high: float | None = None
    #: For a policy over fixed labels: its likeliest label, legal or not, is the move played.
    top1_unmasked: float | None = None
    top3: float | None = None
    log_loss: float | None = None
    #: The top move is within one point of the stone played. None in chess and shogi.
    around1: float | None = None
    #: Win against loss, per position of a decisive game. None if there are no such games.
    result_accuracy: float | None = None
    result_accuracy_low: float | None = None
    result_accuracy_high: float | None = None
    result_log_loss: float | None = None
    #: How far the stated chance of winning is from the share won, on average over ten bands.
    result_calibration: float | None = None
    baseline: float | None = None
    baseline_top3: float | None = None
    baseline_log_loss: float | None = None
    baseline_around1: float | None = None
    baseline_result_accuracy: float | None = None
    baseline_result_log_loss: float | None = None

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def score(
    network: Network,
    encoding: Encoding,
    tables: Iterable[pa.Table],
    on_batch: Callable[[pa.Table, int, Scored], None] | None = None,
) -> Evaluation | None:
    """None if there are no positions. `on_batch` also gets the table and the games before it."""
    totals, games = _Totals(encoding.game), 0
    for mixed in tables:
        sizes = numbers(mixed["size"])
        runs = np.flatnonzero(np.diff(sizes, prepend=-1, append=-1))
        for start, end in pairwise(runs):
            table = mixed.slice(start, end - start)
            for batch in Positions(table).in_order(encoding):
                scored = Scored(batch, network(batch.inputs))
                totals.add(scored, games)
                if on_batch:
                    on_batch(table, games, scored)
            games += table.num_rows
    return totals.evaluation() if totals.games else None


class _Totals:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.by_group: dict[str, NDArray[Any]] = defaultdict(lambda: np.zeros(_GROUPS))
        self.games, self.latest_game = 0, -1
        self.surplus_wins = np.zeros(CHANCE_BANDS)

    def add(self, scored: Scored, games_before: int) -> None:
        games = games_before + scored.batch.games
        self.games += int(np.count_nonzero(np.diff(games, prepend=self.latest_game)))
        self.latest_game = games[-1]
        for name, values in (scored.measures() | scored.baselines(self.game)).items():
            self.by_group[name] += np.bincount(games % _GROUPS, values, _GROUPS)
        self.surplus_wins += scored.surplus_wins()

    def evaluation(self) -> Evaluation:
        sums = {name: float(groups.sum()) for name, groups in self.by_group.items()}
        found = means(sums)
        for name in {"top1", "result_accuracy"} & found.keys():
            limits = interval(self.by_group[name], self.by_group[counted_by(name)])
            found[f"{name}_low"], found[f"{name}_high"] = limits
        if "result_accuracy" in found:
            found["result_calibration"] = float(np.abs(self.surplus_wins).sum() / sums["decisive"])
        if (black := found.pop("result_for_black", None)) is not None:
            shares = [share for share in (black, 1 - black) if share]
            found["baseline_result_accuracy"] = max(shares)
            found["baseline_result_log_loss"] = sum(each * math.log(1 / each) for each in shares)
        return Evaluation(self.games, round(sums["positions"]), **found)


def interval(hits: NDArray[Any], counts: NDArray[Any]) -> list[float]:
    """The 95% limits of a rate, from resampling the games or groups that it is summed over."""
    used = np.flatnonzero(counts)
    draws = np.random.default_rng(0).choice(used, (_RESAMPLES, len(used)))
    rates = hits[draws].sum(1) / counts[draws].sum(1)
    return [float(limit) for limit in np.quantile(rates, [0.025, 0.975])]
