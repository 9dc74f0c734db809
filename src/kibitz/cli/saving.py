"""Saves a report or puzzles that a command has already shown."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from kibitz.cli import terminal
from kibitz.files import Output

log = logging.getLogger(__name__)


@contextmanager
def saving_shown_result(output: Output, is_interrupted: bool) -> Iterator[None]:
    """Surround the writing of a result, and tell the user how it went.

    The result has been shown already, so having no puzzles or traps to write is no failure.
    """
    from kibitz.reports.pages import NoRecordsError

    output.is_finished = not is_interrupted
    try:
        yield
    except NoRecordsError as nothing:
        log.warning(str(nothing))
    else:
        # An interrupted run may have saved under another name.
        if not is_interrupted:
            terminal.confirm_saved(output.path)
