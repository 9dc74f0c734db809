"""The `experiment` command, and how its results look in a terminal."""

import textwrap
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import kibitz
from kibitz.cli import terminal
from kibitz.cli.options import OUTPUT, Json, Records
from kibitz.cli.training import showing_progress

_LINE_WIDTH = 100
#: An experiment cannot read standard input, so the usual help would mislead.
_Records = Annotated[
    Records, Parameter(help="Files, folders, archives, datasets or patterns that hold the games.")
]


def experiment(
    name: str,
    /,
    *records: _Records,
    output: Annotated[Path, OUTPUT],
    minutes: float = 30,
    seeds: int = 1,
    test: list[str] | None = None,
    recipe: str | None = None,
    channels: int | None = None,
    samples: int | None = None,
    threads: int | None = None,
    device: str = "auto",
    json: Json = False,
) -> None:
    """Rerun a published project's experiment on your records, and compare the results.

    The command trains the project's networks at the largest size that --minutes allows. It then
    writes the models, their curves, and a page that sets the results beside the published figures.
    After Ctrl-C or a crash, the same command resumes.

    Example: kibitz experiment dlshogi kifu/ -o book --minutes 60 --seeds 3

    Args:
        name: The project: dlshogi (shogi), cnn-gomoku (gomoku) or chess-lstm (chess).
        output: The folder to write. It must be new, empty, or left by an earlier run of the same
            command.
        minutes: The minutes for training all the networks. Reading, scoring and matches take extra
            time.
        seeds: Train every network this many times, to measure how much is due to luck.
        test: Records to score the networks on. Repeat the option for more. By default, about a
            tenth of RECORDS is held out for this.
        recipe: The optimiser: muon, adamw, sgd, momentum or adam. By default, the published one.
        channels: The width of the networks. By default, it is chosen to suit --minutes.
        samples: How many positions to train each network on. By default, as many as fit into
            --minutes.
        threads: The number of CPU threads for training and scoring. By default, one for each core.
        device: Where to train: auto, cpu, cuda or mps.
    """
    with showing_progress() as on_progress:
        result = kibitz.experiment(
            name,
            records,
            output,
            minutes=minutes,
            seeds=seeds,
            test=test,
            recipe=recipe,
            channels=channels,
            samples=samples,
            threads=threads,
            device=device,
            on_progress=on_progress,
        )
    if json:
        terminal.show_json(result.as_dict())
    elif result.finished_seeds:
        terminal.show(_as_text(result))
    terminal.leave_if(result.interrupted)


def _as_text(result: "kibitz.Experiment") -> str:
    # This import brings in PyArrow, which would slow the start of every other command.
    from kibitz.experiments.tables import DIFFERENCES_TITLE, coverage, tables_of

    parts = ["\n" + textwrap.fill(coverage(result), _LINE_WIDTH)]
    for table in tables_of(result):
        grid = terminal.aligned([table.headings, *(row.cells for row in table.rows)])
        parts += [f"== {table.title}", grid, _bullets(table.notes)]
    parts += [f"== {DIFFERENCES_TITLE}", _bullets(result.differences)]
    return "\n\n".join([*parts, f"These tables and the training curves are in {result.page}."])


def _bullets(sentences: list[str]) -> str:
    wrapper = textwrap.TextWrapper(
        _LINE_WIDTH, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False
    )
    return "\n".join(map(wrapper.fill, sentences))
