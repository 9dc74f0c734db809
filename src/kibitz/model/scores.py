"""How well a network's outputs match what was played, each measure beside its baseline."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kibitz.data.positions import LOSS, WIN, Batch, Positions
from kibitz.games import Game
from kibitz.games.inputs import Inputs
from kibitz.model.model import Outputs
from kibitz.records.table import numbers

#: The interval resamples whole games. Beyond this many, they are resampled in groups.
_GROUPS = 4096
_RESAMPLES = 1000


@dataclass(frozen=True)
class Evaluation:
    """Rates are from 0 to 1. The baselines are a random legal move's, and for results,
    always naming the colour that wins more of these positions."""

    games: int
    positions: int
    top1: float
    #: A 95% interval.
    top1_low: float
    top1_high: float
    top3: float
    #: In nats.
    log_loss: float
    #: Win against loss, per position of a decisive game. None if there are no such games.
    result_accuracy: float | None
    #: The top move is within one point of the stone played. None in chess and shogi.
    around1: float | None
    baseline: float
    baseline_top3: float
    baseline_log_loss: float
    baseline_result_accuracy: float | None
    baseline_around1: float | None

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Scored:
    """A batch, and [B] arrays of how the network did on it."""

    batch: Batch
    #: The network's first choice, as an index into the per-move arrays.
    best: NDArray[np.int64]
    #: How many moves it ranked above the one played.
    ranks: NDArray[np.int64]
    log_probabilities: NDArray[np.float32]
    #: [B, 3]
    value_logits: NDArray[np.float32]

    @classmethod
    def of(cls, batch: Batch, outputs: Outputs) -> "Scored":
        (logits, value_logits), inputs = outputs, batch.inputs
        starts, indices = inputs.offsets[:-1], np.arange(len(logits))
        # A tie goes to the earlier move, as it does in play.
        played = batch.played[inputs.owners]
        above = (logits > logits[played]) | ((logits == logits[played]) & (indices < played))
        is_best = logits >= np.maximum.reduceat(logits, starts)[inputs.owners]
        best = np.minimum.reduceat(np.where(is_best, indices, len(logits) - 1), starts)
        ranks = np.add.reduceat(above.astype(np.int64), starts)
        return cls(batch, best, ranks, inputs.log_softmax(logits)[batch.played], value_logits)


def score(
    network: Callable[[Inputs], Outputs],
    game: Game,
    tables: Iterable[pa.Table],
    on_batch: Callable[[pa.Table, int, Scored], None] | None = None,
) -> Evaluation | None:
    """None if there are no positions. `on_batch` also gets the table and the games before it."""
    totals, games = _Totals(game), 0
    for mixed in tables:
        sizes = numbers(mixed["size"])
        runs = np.flatnonzero(np.diff(sizes, prepend=-1, append=-1))
        for start, end in pairwise(runs):
            table = mixed.slice(start, end - start)
            for batch in Positions(table).in_order():
                scored = Scored.of(batch, network(batch.inputs))
                totals.add(scored, games)
                if on_batch:
                    on_batch(table, games, scored)
            games += table.num_rows
    return totals.evaluation()


class _Totals:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.sums: Counter[str] = Counter()
        self.hits, self.positions = np.zeros((2, _GROUPS))
        self.games, self.latest_game = 0, -1

    def add(self, scored: Scored, games_before: int) -> None:
        batch, inputs = scored.batch, scored.batch.inputs
        games = games_before + batch.games
        self.games += int(np.count_nonzero(np.diff(games, prepend=self.latest_game)))
        self.latest_game = games[-1]
        self.hits += np.bincount(games % _GROUPS, scored.ranks == 0, _GROUPS)
        self.positions += np.bincount(games % _GROUPS, minlength=_GROUPS)

        choices = np.diff(inputs.offsets)
        decisive = np.isin(batch.results, [WIN, LOSS])
        expects_win = scored.value_logits[:, WIN] > scored.value_logits[:, LOSS]
        values = {
            "top3": scored.ranks < 3,
            "log_loss": -scored.log_probabilities,
            "baseline": 1 / choices,
            "baseline_top3": np.minimum(3 / choices, 1),
            "baseline_log_loss": np.log(choices),
            "decisive": decisive,
            "result_right": decisive & (expects_win == (batch.results == WIN)),
            "black_won": decisive & (batch.black == (batch.results == WIN)),
        }
        if self.game.are_neighbours:
            near = self.game.are_neighbours(inputs.moves, inputs.moves[batch.played[inputs.owners]])
            values["around1"] = near[scored.best]
            values["baseline_around1"] = near / choices[inputs.owners]
        self.sums.update(
            {name: value.sum(dtype=np.float64).item() for name, value in values.items()}
        )

    def evaluation(self) -> Evaluation | None:
        positions, sums = int(self.positions.sum()), self.sums
        if not positions:
            return None
        used = np.flatnonzero(self.positions)
        random = np.random.default_rng(0)
        draws = (random.choice(used, len(used)) for _ in range(_RESAMPLES))
        low, high = np.quantile(
            [self.hits[draw].sum() / self.positions[draw].sum() for draw in draws], [0.025, 0.975]
        )
        decisive, stones = sums["decisive"], self.game.are_neighbours
        likelier_colour = max(sums["black_won"], decisive - sums["black_won"])
        return Evaluation(
            games=self.games,
            positions=positions,
            top1=float(self.hits.sum() / positions),
            top1_low=float(low),
            top1_high=float(high),
            top3=sums["top3"] / positions,
            log_loss=sums["log_loss"] / positions,
            result_accuracy=sums["result_right"] / decisive if decisive else None,
            around1=sums["around1"] / positions if stones else None,
            baseline=sums["baseline"] / positions,
            baseline_top3=sums["baseline_top3"] / positions,
            baseline_log_loss=sums["baseline_log_loss"] / positions,
            baseline_result_accuracy=likelier_colour / decisive if decisive else None,
            baseline_around1=sums["baseline_around1"] / positions if stones else None,
        )
