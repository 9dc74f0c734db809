"""`kibitz.prepare`, which turns game records into a dataset."""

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
from kibitz.files import OutputKind, StrPath, open_output, scratch_folder
from kibitz.progress import counting
from kibitz.records import sources
from kibitz.records import table as tables
from kibitz.records.report import Report
from kibitz.records.sources import Paths
from kibitz.words import counted

log = logging.getLogger(__name__)

#: A game's name and its board size. All the games of a dataset share both.
_GameAndSize = tuple[str, int | None]
DATASET = OutputKind("a dataset", is_dataset, is_folder=True, is_read=True)


@dataclass
class Prepared(Report):
    """The result of `prepare`: the `Report` on reading, and what the dataset holds.

    Attributes:
        game: The dataset's game: "chess", "shogi" or "gomoku".
        size: The side of the board for gomoku, and otherwise None.
        games: The number of distinct games in the dataset.
        positions: The number of their positions that the filters chose.
        repeats: The number of games that were dropped as copies of another.
    """

    game: str = ""
    size: int | None = None
    games: int = 0
    positions: int = 0
    repeats: int = 0


def prepare(records: Paths, output: StrPath, *, filters: Filters | None = None) -> Prepared:
    """Write the distinct games of `records` as a dataset, which training can load quickly.

    A dataset holds one game and one board size. If the records mix several, the commonest is used
    and a warning is logged. Games without moves are left out.

    Args:
        records: Files, folders, archives, datasets, glob patterns or accounts. "-" is standard
            input.
        output: The folder to write. An earlier dataset there is moved into the folder .kibitz-old
            beside it.
        filters: Which games and plies to keep. By default all are kept.

    Returns:
        The counts of what was read and of what the dataset holds.

    Raises:
        KibitzError: A path does not exist, no games are left, or the output cannot be written or
            holds something other than a dataset.
    """
    # The records may include the output dataset itself, since all are read before it is replaced.
    with open_output(output, DATASET) as opened, opened.folder() as new:
        return _write_dataset(records, new, filters or Filters())


@contextmanager
def as_dataset(records: Paths, filters: Filters) -> Iterator[Dataset]:
    """Yield `records` as a dataset, preparing a temporary one unless it already is one.

    The `filters` are applied only when a dataset is prepared.
    """
    paths = sources.expand(records)
    if len(paths) == 1 and is_dataset(paths[0]):
        yield Dataset(paths[0])
        return
    with scratch_folder() as scratch:
        prepare(paths, scratch / "dataset", filters=filters)
        yield Dataset(scratch / "dataset")


def _write_dataset(records: Paths, folder: Path, filters: Filters) -> Prepared:
    prepared = Prepared()
    kinds: Counter[_GameAndSize] = Counter()

    def with_moves() -> Iterator[pa.Table]:
        for table in counting(Selection(filters).read(records, prepared), "Reading"):
            table = tables.without(table.filter(tables.lengths(table["moves"]) > 0), "comments")
            kinds.update(columns.tally(table, "game", "size"))
            yield table
        prepared.log(log)
        prepared.game, prepared.size = _majority(kinds)

    def of_majority() -> Iterator[pa.Table]:
        distinct = distinct_by_key(with_moves(), folder)
        # The first table arrives only after all the reading, which must not count towards this
        # stage's time.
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


def _majority(kinds: Counter[_GameAndSize]) -> _GameAndSize:
    """Return the commonest game and its commonest board size, warning if there are others."""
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
