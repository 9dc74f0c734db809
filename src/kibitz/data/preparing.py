"""From records to a dataset."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import pyarrow as pa

from kibitz.data import columns
from kibitz.data.dataset import Dataset, is_dataset, write_shards
from kibitz.data.filters import Filters
from kibitz.data.selection import Selection
from kibitz.data.sorting import distinct_by_key
from kibitz.errors import KibitzError
from kibitz.files import Kind, StrPath, open_output, scratch_folder
from kibitz.progress import counting
from kibitz.records import sources
from kibitz.records import table as tables
from kibitz.records.report import Report
from kibitz.records.sources import Paths
from kibitz.words import counted

log = logging.getLogger(__name__)

#: A game and its board size: what a dataset has only one of.
_Kind = tuple[str, int | None]
DATASET = Kind("a dataset", is_dataset, is_folder=True, is_read=True)


@dataclass
class Prepared(Report):
    """What reading found, and what of it is in the dataset."""

    game: str = ""
    size: int | None = None
    games: int = 0
    positions: int = 0
    repeats: int = 0


def prepare(records: Paths, output: StrPath, *, filters: Filters | None = None) -> Prepared:
    """Writes the distinct games of `records` as a dataset, replacing an earlier one at `output`."""
    # The records may include that dataset: all are read before it is replaced.
    with open_output(output, DATASET) as opened, opened.folder() as new:
        return _write(records, new, filters or Filters())


@contextmanager
def as_dataset(records: Paths, filters: Filters) -> Iterator[Dataset]:
    """The dataset that `records` is, or else a temporary one."""
    paths = sources.expand(records)
    if len(paths) == 1 and is_dataset(paths[0]):
        yield Dataset(paths[0])
        return
    with scratch_folder() as scratch:
        prepare(paths, scratch / "dataset", filters=filters)
        yield Dataset(scratch / "dataset")


def _write(records: Paths, folder: Path, filters: Filters) -> Prepared:
    prepared = Prepared()
    kinds: Counter[_Kind] = Counter()

    def with_moves() -> Iterator[pa.Table]:
        for table in counting(Selection(filters).read(records, prepared), "Reading"):
            table = tables.without(table.filter(tables.lengths(table["moves"]) > 0), "comments")
            kinds.update(columns.tally(table, "game", "size"))
            yield table
        prepared.log(log)
        prepared.game, prepared.size = _majority(kinds)

    def of_majority() -> Iterator[pa.Table]:
        distinct = distinct_by_key(with_moves(), folder)
        # The first comes only when all are read, which must not count as this stage's time.
        for table in chain(islice(distinct, 1), counting(distinct, "Removing repeats")):
            if len(kinds) > 1:
                table = Selection(Filters(game=prepared.game, size=prepared.size)).apply(table)
            prepared.games += table.num_rows
            prepared.positions += int(tables.chosen_counts(table).sum())
            yield table

    write_shards(of_majority(), folder)
    prepared.repeats = kinds[prepared.game, prepared.size] - prepared.games
    if prepared.repeats:
        log.info(f"Removed {counted(prepared.repeats, 'repeat')}.")
    return prepared


def _majority(kinds: Counter[_Kind]) -> _Kind:
    if not kinds:
        raise KibitzError("None of the games has any moves.")
    games: Counter[str] = Counter()
    for (game, _), count in kinds.items():
        games[game] += count
    game = games.most_common(1)[0][0]
    sizes = Counter({size: count for (name, size), count in kinds.items() if name == game})
    size = sizes.most_common(1)[0][0]
    if len(games) > 1:
        found = ", ".join(f"{count:,} {name}" for name, count in games.most_common())
        log.warning(f"These are different games ({found}). Using {game}; --game picks another.")
    if len(sizes) > 1:
        found = ", ".join(f"{count:,} on {side}x{side}" for side, count in sizes.most_common())
        log.warning(f"The boards differ ({found}). Using {size}x{size}; --size picks another.")
    return game, size
