import logging
import math
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import BinaryIO

import pyarrow as pa

from kibitz._core import Board
from kibitz.data.filters import Filters
from kibitz.data.selection import Selection
from kibitz.errors import KibitzError
from kibitz.files import StrPath, open_output
from kibitz.model.measures import Scored
from kibitz.model.model import ModelLike, as_model
from kibitz.model.scores import Evaluation, score
from kibitz.model.spreadsheets import csv_lines, table_kind
from kibitz.records.report import Report
from kibitz.records.sources import Paths, expand

log = logging.getLogger(__name__)

_COLUMNS = ["game", "ply", "move", "best", "rank", "probability", "result", "win", "draw", "loss"]
_TABLE = table_kind("a table of positions", _COLUMNS)
_RESULTS = {0: "win", 1: "draw", 2: "loss"}


def evaluate(
    model: ModelLike,
    records: Paths,
    *,
    filters: Filters | None = None,
    rating: int | str | None = None,
    per_position: StrPath | None = None,
) -> Evaluation:
    """Scores a model on every chosen ply, repeated games included, at the mover's true rating.

    A `rating` replaces that. `per_position` names a CSV file to receive a row for each.
    """
    model = as_model(model)
    filters, report = filters or Filters(), Report()
    model.require_game(filters.game or model.game, "score")
    network = model.at(model.rating(rating)) if rating else model.outputs
    with ExitStack() as stack:
        on_batch = None
        if per_position is not None:
            reads: list[StrPath] = [model.name, *(records := expand(records))]
            output = stack.enter_context(open_output(per_position, _TABLE, reads))
            file = stack.enter_context(output.file())
            file.write(csv_lines([_COLUMNS]))
            on_batch = partial(_write_rows, file)
        tables = Selection(replace(filters, game=model.game)).read(records, report)
        evaluation = score(network, model.encoding, tables, on_batch)
        report.log(log)
        if evaluation is None:
            raise KibitzError("None of the games has any moves.")
    return evaluation


def _write_rows(file: BinaryIO, table: pa.Table, games_before: int, scored: Scored) -> None:
    file.write(csv_lines(_rows(table, games_before, scored)))


def _rows(table: pa.Table, games_before: int, scored: Scored) -> Iterator[list[object]]:
    batch, choices, chances = scored.batch, scored.choices, scored.outputs.chances()
    current = None
    for i, (game, ply) in enumerate(zip(batch.games.tolist(), batch.plies.tolist(), strict=True)):
        if game != current:
            board = Board(
                *(table[name][game].as_py() for name in ("game", "start", "rules", "size"))
            )
            moves, current = table["moves"][game].as_py(), game
        board.play_all(moves[board.ply : ply])
        policy, value = [""] * 3, [""] * 3
        if choices:
            best = board.text(int(batch.inputs.moves[scored.best[i]]))
            probability = math.exp(choices.log_probabilities[i])
            policy = [best, str(choices.ranks[i] + 1), f"{probability:.6g}"]
        if chances is not None:
            value = [f"{chance:.4f}" for chance in chances[i]]
        result = _RESULTS.get(batch.results[i], "")
        yield [games_before + game + 1, ply + 1, board.text(moves[ply]), *policy, result, *value]
