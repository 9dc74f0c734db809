"""Commands that read game records."""

import json as json_module
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import kibitz
from kibitz.cli import terminal, views
from kibitz.cli.options import OUTPUT, FilterFlags, Json, Records
from kibitz.errors import KibitzError
from kibitz.files import OutputKind, beginning_with, open_output
from kibitz.model.bundled import bundled_names, model_path
from kibitz.model.file import is_model
from kibitz.records.report import Problem, Report
from kibitz.records.sources import expand
from kibitz.records.writing import open_records
from kibitz.words import counted

_PROBLEMS_SHOWN = 20
_REPORT = OutputKind("a report of convert", beginning_with(rb'\W*"read":'))
_ModelOrRecords = Annotated[
    Records,
    Parameter(
        help="One model (a .kibitz file, or chess, shogi or gomoku), or any games: files, folders, "
        "archives, datasets, patterns, accounts such as lichess:NAME, or - for standard input."
    ),
]


def info(*paths: _ModelOrRecords, json: Json = False, filters: FilterFlags = None) -> None:
    """Describe a model, or count the games, players and ratings in some records.

    Example: kibitz info games/
    """
    if len(paths) == 1 and _names_a_model(paths[0]):
        model = kibitz.load(paths[0])
        if json:
            return terminal.show_json(model.info)
        return terminal.show(views.model_card(model.file.manifest))
    found = kibitz.describe(paths, filters=filters)
    if json:
        return terminal.show_json(found)
    report = Report(**{each.name: found[each.name] for each in fields(Report)})
    report.problems = [Problem(**problem) for problem in found["problems"]]
    return terminal.show(f"{views.overview(found)}\n\n{report.summary(_PROBLEMS_SHOWN)}")


def _names_a_model(given: str) -> bool:
    """Return whether `given` is a model. Games that have a bundled model's name come first."""
    if given in bundled_names():
        with suppress(KibitzError):
            next(kibitz.read(given, report=Report()))
            return False
    return is_model(model_path(given))


def prepare(
    *records: Records,
    output: Annotated[Path, OUTPUT],
    json: Json = False,
    filters: FilterFlags = None,
) -> None:
    """Read records once into a dataset, a folder that train and eval open without delay.

    Example: kibitz prepare lichess.pgn.zst -o club --ratings 1400-1699

    Args:
        output: The folder to write. An earlier dataset there is moved into the folder .kibitz-old
            beside it.
    """
    prepared = kibitz.prepare(records, output, filters=filters)
    if json:
        terminal.show_json(prepared.as_dict())
    else:
        games = counted(prepared.games, f"{prepared.game} game")
        terminal.show(f"Wrote {games}, {prepared.positions:,} positions, to {output}.")


def convert(
    *records: Records,
    to: str | None = None,
    output: Annotated[str | None, OUTPUT] = None,
    report: Path | None = None,
    filters: FilterFlags = None,
) -> None:
    """Write game records in another format.

    Example: kibitz convert kifu/ --to csa -o all.csa

    Args:
        to: The format: jsonl, pgn, kif, csa or sgf. By default the output's suffix decides, and an
            output with no suffix gets jsonl.
        output: A file, or a folder to write one file for each game. By default, standard output.
        report: Write a JSON file that counts the games read, and says why any were skipped.
    """
    if not report:
        kibitz.convert(records, output, to=to, filters=filters)
        return
    found, paths = Report(), expand(records)
    with (
        open_output(report, _REPORT, paths) as noted,
        open_records("-" if output is None else output, paths, to=to) as games,
    ):
        try:
            kibitz.convert(paths, games, to=to, filters=filters, report=found)
        except (KeyboardInterrupt, SystemExit, BrokenPipeError):
            noted.is_finished = False
            raise
        finally:
            # The report is written even after an error, since it is needed most when nothing could
            # be read.
            with noted.file() as file:
                file.write(json_module.dumps(found.as_dict(), indent=2).encode())
