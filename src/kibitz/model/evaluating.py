"""Scores a model on game records, by rating and by phase, and compares it with another model."""

import logging
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kibitz._core import Board
from kibitz.data.filters import Filters
from kibitz.data.positions import COLUMNS, Positions
from kibitz.data.selection import Selection
from kibitz.errors import KibitzError
from kibitz.files import StrPath, open_output
from kibitz.games import GAMES
from kibitz.games.description import PHASES
from kibitz.inputs.ratings import SCALES
from kibitz.model.measures import Scored
from kibitz.model.model import Model, ModelLike, as_model
from kibitz.model.results import Evaluation
from kibitz.model.scores import Comparison, Totals, of_one_size
from kibitz.model.spreadsheets import csv_lines, table_kind
from kibitz.progress import counting
from kibitz.records.report import Report
from kibitz.records.sources import Paths, expand
from kibitz.records.table import chosen_counts

log = logging.getLogger(__name__)

_COLUMNS = ["game", "ply", "move", "best", "rank", "probability", "result", "win", "draw", "loss"]
_TABLE = table_kind("a table of positions", _COLUMNS)
_RESULTS = {0: "win", 1: "draw", 2: "loss"}
_RATING_BAND_WIDTH = 200
_SCALE_STEP = 10**6


@dataclass(frozen=True, kw_only=True)
class Breakdown(Evaluation):
    """An `Evaluation` of all the positions, together with those of some subsets.

    Attributes:
        by_rating: The scores for each band of the mover's rating in the records, under keys such as
            "1400-1599", "fide 2400-2599" and "unknown".
        by_phase: The scores for each phase of the game.
        against: The other model's scores, or None if no other model was given.
        differences: This model's scores minus the other model's, by the name of the measure.
    """

    by_rating: dict[str, Evaluation]
    by_phase: dict[str, Evaluation]
    against: Evaluation | None
    differences: dict[str, Comparison]


def evaluate(
    model: ModelLike,
    records: Paths,
    *,
    filters: Filters | None = None,
    rating: int | str | None = None,
    per_position: StrPath | None = None,
    against: ModelLike | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Breakdown:
    """Score how well a model predicts the moves and the results of some games.

    Every ply that the filters choose is scored, including those of repeated games.

    Args:
        model: A model, the path of one, or the name of a bundled one.
        records: The files, folders, archives, datasets or patterns that hold the games.
        filters: The games and plies to score. By default, all are scored.
        rating: The rating to give the network for every mover. By default, it gets each mover's
            true rating.
        per_position: A CSV file to write, with a row for each position.
        against: Another model to score on the same positions.
        on_progress: A function that is called with the share of the work that is done.

    Returns:
        The scores, overall and by rating and phase.

    Raises:
        KibitzError: If a model cannot be opened or is for another game, the two models have no head
            in common, or the records have no moves to score.
    """
    model = as_model(model)
    models = [model, *([] if against is None else [as_model(against)])]
    filters, report = filters or Filters(), Report()
    for each in models:
        each.require_game(filters.game or model.game, "score")
    if not set(model.heads) & set(models[-1].heads):
        raise KibitzError("One model predicts only moves, and the other only results.")
    scoring = _Scoring(models, rating)
    with ExitStack() as stack:
        file = None
        if per_position is not None:
            reads: list[StrPath] = [*(each.name for each in models), *(records := expand(records))]
            output = stack.enter_context(open_output(per_position, _TABLE, reads))
            file = stack.enter_context(output.file())
            file.write(csv_lines([_COLUMNS]))
        read = Selection(replace(filters, game=model.game)).read(records, report)
        tables = [table.select(COLUMNS) for table in counting(read, "Reading")]
        report.log(log)
        done, total = 0, sum(int(chosen_counts(table).sum()) for table in tables)
        for table, games_before in of_one_size(tables):
            for scored in scoring.score_table(table, games_before):
                if file:
                    file.write(csv_lines(_rows(table, games_before, scored)))
                if on_progress:
                    on_progress((done := done + len(scored.batch)) / total)
        return scoring.breakdown()


class _Scoring:
    """The running totals of one or two models that are scored on the same positions."""

    def __init__(self, models: list[Model], rating: int | str | None) -> None:
        self._models, self._game = models, GAMES[models[0].game]
        self._networks = [x.at(x.ratings.resolve(rating)) if rating else x.outputs for x in models]
        self._totals = [Totals() for _ in models]
        self._by_rating, self._by_phase = (defaultdict[int, Totals](Totals) for _ in range(2))

    def score_table(self, table: pa.Table, games_before: int) -> Iterator[Scored]:
        """Add a table's positions to the totals, and yield the first model's scored batches."""
        positions = Positions(table)

        @lru_cache(1)
        def phases(game: int) -> list[int]:
            """Return the phase at each ply. As in a review, phases never go backwards."""
            return list(accumulate(map(self._game.phase, positions.boards(game)), max))

        for batches in zip(*(positions.in_order(x.encoding) for x in self._models), strict=True):
            pairs = zip(batches, self._networks, strict=True)
            scored = [Scored(batch, network(batch.inputs)) for batch, network in pairs]
            measures = [each.all_measures(self._game) for each in scored]
            batch, games = batches[0], games_before + batches[0].games
            for totals, each in zip(self._totals, measures, strict=True):
                totals.add(each, games)
            places = zip(batch.games.tolist(), batch.plies.tolist(), strict=True)
            for parts, keys in (
                (self._by_rating, _bands(batch.inputs.ratings)),
                (self._by_phase, np.array([phases(game)[ply] for game, ply in places])),
            ):
                for key in np.unique(keys).tolist():
                    own = {name: values[keys == key] for name, values in measures[0].items()}
                    parts[key].add(own, games[keys == key])
            yield scored[0]

    def breakdown(self) -> Breakdown:
        own, *other = self._totals
        if not own.games:
            raise KibitzError("None of the games has any moves.")
        return Breakdown(
            **vars(own.evaluation()),
            by_rating={_band_name(k): x.evaluation() for k, x in sorted(self._by_rating.items())},
            by_phase={PHASES[k]: x.evaluation() for k, x in sorted(self._by_phase.items())},
            against=other[0].evaluation() if other else None,
            differences=own.minus(other[0]) if other else {},
        )


def _bands(ratings: NDArray[np.float32]) -> NDArray[np.int64]:
    """Return each mover's band as a number that sorts by scale, then rating, unknown last."""
    scales = np.where(ratings.any(1), ratings.argmax(1), len(SCALES))
    return np.asarray(
        scales * _SCALE_STEP + ratings.max(1) // _RATING_BAND_WIDTH * _RATING_BAND_WIDTH, np.int64
    )


def _band_name(band: int) -> str:
    scale, low = divmod(band, _SCALE_STEP)
    if scale == len(SCALES):
        return "unknown"
    return f"{SCALES[scale]} {low}-{low + _RATING_BAND_WIDTH - 1}".removeprefix("online ")


def _rows(table: pa.Table, games_before: int, scored: Scored) -> Iterator[list[object]]:
    """Yield the CSV row of each position of a scored batch."""
    batch, policy_scores, chances = scored.batch, scored.policy_scores, scored.outputs.chances()
    current = None
    for i, (game, ply) in enumerate(zip(batch.games.tolist(), batch.plies.tolist(), strict=True)):
        if game != current:
            board = Board(
                *(table[name][game].as_py() for name in ("game", "start", "rules", "size"))
            )
            moves, current = table["moves"][game].as_py(), game
        board.play_all(moves[board.ply : ply])
        policy, value = [""] * 3, [""] * 3
        if policy_scores:
            best = board.text(int(batch.inputs.moves[scored.best[i]]))
            probability = math.exp(policy_scores.log_probabilities[i])
            policy = [best, str(policy_scores.ranks[i] + 1), f"{probability:.6g}"]
        if chances is not None:
            value = [f"{chance:.4f}" for chance in chances[i]]
        result = _RESULTS.get(batch.results[i], "")
        yield [games_before + game + 1, ply + 1, board.text(moves[ply]), *policy, result, *value]
