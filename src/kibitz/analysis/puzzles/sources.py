"""The games that puzzles are mined from."""

import random
from collections.abc import Generator, Sequence
from typing import NamedTuple

from kibitz.data.filters import Filters
from kibitz.data.selection import Selection
from kibitz.progress import warn
from kibitz.records.record import Record, records_of
from kibitz.records.report import Report
from kibitz.records.sources import Paths


class SourceGame(NamedTuple):
    """A game to mine, and the positions in it that may be used."""

    record: Record
    #: The number of plies before each position. The last position can be among them.
    plies: Sequence[int]

    @classmethod
    def whole(cls, record: Record) -> "SourceGame":
        return cls(record, range(len(record.moves) + 1))


def read_games(
    records: Paths, filters: Filters, chooser: random.Random
) -> Generator[SourceGame, None, None]:
    """Yield the games that pass the filters, reading no further than is needed.

    Each batch that the reader gives is shuffled, so that another run finds other puzzles.
    """
    report = Report()
    try:
        for table in Selection(filters).read(records, report):
            for row in chooser.sample(range(table.num_rows), table.num_rows):
                (record,) = records_of(table.slice(row, 1))
                chosen = table["chosen"][row].as_py() if "chosen" in table.column_names else None
                if not chosen or all(chosen):
                    yield SourceGame.whole(record)
                else:
                    yield SourceGame(record, [ply for ply, is_on in enumerate(chosen) if is_on])
    finally:
        if report.read and report.has_warnings:
            warn(report.summary())


def built_in_games(filters: Filters, chooser: random.Random) -> Generator[SourceGame, None, None]:
    """Yield the games of `filters.game` that come with kibitz, which its own models played."""
    return read_games(f"demo:{filters.game}", filters, chooser)
