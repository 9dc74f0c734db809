"""Records as Python objects, and in other formats."""

import logging
from collections.abc import Iterator
from dataclasses import replace

from kibitz.data.filters import Filters
from kibitz.data.selection import Selection
from kibitz.files import StrPath
from kibitz.records.record import Record, records_of
from kibitz.records.report import Report
from kibitz.records.sources import Paths, expand, refuse_to_overwrite
from kibitz.records.writing import write, writer_for
from kibitz.words import counted

log = logging.getLogger(__name__)


def read(
    records: Paths, *, filters: Filters | None = None, report: Report | None = None
) -> Iterator[Record]:
    """Every game that can be read, in file order, repeats included. Having none is an error.

    Broken games are skipped. They are listed in `report` if one is given, and logged otherwise.
    """
    found = Report() if report is None else report
    for table in Selection(filters or Filters()).read(records, found, whole=True):
        yield from records_of(table)
    if report is None and found.has_warnings:
        log.warning(found.summary())


def convert(
    records: Paths,
    output: StrPath | None = None,
    *,
    to: str | None = None,
    filters: Filters | None = None,
    report: Report | None = None,
) -> int:
    """Writes the games as `write` does, leaving out those of a game that the format cannot hold."""
    filters, report = filters or Filters(), Report() if report is None else report
    records = expand(records)
    if output is not None:
        refuse_to_overwrite(records, output, within_folders=True)
    writer = writer_for(to, output, filters.game)
    chosen = replace(filters, game=filters.game or writer.game)
    written = write(read(records, filters=chosen, report=report), output, to=writer.name)
    report.log(log)
    if written < report.read:
        kinds = f" ({writer.name} holds only {writer.game})" if chosen != filters else ""
        log.warning(f"Left out {counted(report.read - written, 'game')}{kinds}.")
    return written
