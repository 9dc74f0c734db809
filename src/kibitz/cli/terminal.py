"""Writing to the terminal. Results go to standard output, and all else to standard error."""

import json
import logging
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from kibitz.machine import rank

#: The exit status after Ctrl-C.
INTERRUPTED = 130
#: If standard error is not a terminal, progress is printed as a line at this interval.
_SECONDS_BETWEEN_LINES = 10

_stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def printable(text: str) -> str:
    """Replace control characters, so that a name from a file cannot steer the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def show(text: str = "") -> None:
    print(printable(text), flush=True)


def show_json(document: Any) -> None:
    print(json.dumps(document, indent=2))


def confirm_saved(path: Path) -> None:
    """Say that a file was written, without adding to the result on standard output."""
    print(printable(f"Wrote {path}."), file=sys.stderr)


def leave_if(is_interrupted: bool) -> None:
    """Exit if a resumable command was interrupted, and tell the user how to resume it."""
    if is_interrupted:
        print("Stopped early. The same command goes on from here.", file=sys.stderr)
        sys.exit(INTERRUPTED)


def aligned(rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> str:
    """Lay out rows as a table. The columns whose indexes are in `right` are right-aligned."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - cell_len(cell))
        return padding + cell if column in right else cell + padding

    return "\n".join("  ".join(padded(*each) for each in enumerate(row)).rstrip() for row in rows)


class _StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _stderr.print(
            printable(record.getMessage()), style="yellow" if record.levelno > logging.INFO else ""
        )


@contextmanager
def showing_messages() -> Iterator[None]:
    """Print kibitz's log messages on standard error during the block."""
    logger, handler = logging.getLogger("kibitz"), _StderrHandler()
    # Under torchrun, the first process speaks for all.
    logger.setLevel(logging.ERROR if rank()[0] else logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """Show a progress bar, and yield a function that takes the share done and a line of detail."""
    live = Live(console=_stderr, auto_refresh=False, transient=True, redirect_stdout=False)
    shown_at, last_line = time.monotonic(), ""

    def update(done: float, detail: str) -> None:
        nonlocal shown_at, last_line
        interval = 0.2 if _stderr.is_interactive else _SECONDS_BETWEEN_LINES
        if done < 1 and time.monotonic() - shown_at < interval:
            return
        shown_at, line = time.monotonic(), f"{done:4.0%}  {detail}"
        if done == 1 or not _stderr.is_interactive:
            live.stop()
            if line != last_line:
                print(last_line := line, file=sys.stderr, flush=True)
            return
        row = Table.grid(padding=(0, 1))
        row.add_row(ProgressBar(1, done, width=14), Text(line, no_wrap=True))
        live.start()
        live.update(row, refresh=True)

    try:
        yield update
    finally:
        live.stop()
