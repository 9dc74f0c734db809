"""Games in the library, and the imports that brought them."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import islice
from typing import Any

from kibitz.analysis.open_rules import is_open
from kibitz.data.columns import plain_name
from kibitz.errors import UnknownError
from kibitz.library.store import PAGE, Entry, Library
from kibitz.records.items import Assumptions
from kibitz.records.reading import read_tables
from kibitz.records.record import COLOURS, Record, record_from, records_of
from kibitz.records.report import Report
from kibitz.records.sources import Paths

#: Against a bot, from a file or an account, and begun on the analysis board.
KINDS = ("played", "imported", "study")
#: A game, and the size of its board where that can vary.
Setup = tuple[str, int | None]

_MOST_NAMES = 2000
#: Other writers wait for so many games.
_BATCH = 500


def summary_of(record: Record) -> dict[str, Any]:
    shown = ("game", "players", "ratings", "date", "event", "winner")
    opening = record.tags.get("Opening") or record.tags.get("戦型")
    summary = {name: getattr(record, name) for name in shown}
    return summary | {"opening": opening, "plies": len(record.moves)}


def entry_of(kind: str, record: Record) -> Entry:
    return Entry(kind, summary_of(record), {"record": record.as_dict()})


def record_in(entry: Entry) -> Record:
    return record_from(entry.body["record"])


def take_in(
    library: Library, number: int, paths: Paths, on_read: Callable[[dict[str, Any]], None]
) -> None:
    """Into the import of that `number`. `on_read` hears what it holds so far, and at the end."""
    report, kinds, counts = Report(), Counter[str](), {"repeats": 0, "unruled": 0}
    players = defaultdict[str, Counter[str]](Counter)

    def contents() -> dict[str, Any]:
        names = {game: each.most_common(_MOST_NAMES) for game, each in players.items()}
        held = {"games": kinds.total(), "kinds": dict(kinds.most_common()), "names": names}
        return asdict(report) | counts | held

    library.rows("DELETE FROM members WHERE import = ?", number)
    read = (
        each
        for table in read_tables(paths, report, Assumptions(), whole=True)
        for each in zip(records_of(table), table["key"].to_pylist(), strict=True)
    )
    while batch := list(islice(read, _BATCH)):
        with library.transaction():
            new = [record for record, key in batch if _add(library, number, record, key)]
        counts["repeats"] += len(batch) - len(new)
        for record in new:
            kinds[record.game] += 1
            counts["unruled"] += is_open(record)
            players[record.game].update(set(record.players.values()))
        on_read(contents())
    on_read(contents())


def _add(library: Library, number: int, record: Record, key: int) -> bool:
    """Whether it is new to the import. A game that came before is shared with that import."""
    entry = entry_of("imported", record)
    library.add(entry, hashlib.sha256(json.dumps(entry.body).encode()).hexdigest()[:32])
    names = (plain_name(record.players.get(colour)) for colour in COLOURS)
    statement = "INSERT OR IGNORE INTO members VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING 1"
    facts = record.game, record.size, *names, record.date, f"{key:x}" if record.moves else None
    return bool(library.rows(statement, number, entry.id, *facts))


def members(library: Library, number: int, after: int = 0) -> list[Entry]:
    """A page of an import's games, in the order that they came."""
    query = "SELECT game FROM members WHERE import = ? AND game > ? ORDER BY game LIMIT ?"
    rows = library.rows(query, number, after, PAGE)
    return [library.entry(game, whole=False) for (game,) in rows]


def _of(players: Sequence[str]) -> tuple[str, list[str]]:
    """A condition on `members`, and its values. With no `players` it takes everyone."""
    names, marks = list(map(plain_name, players)), ", ".join("?" * len(players))
    return (f"(black IN ({marks}) OR white IN ({marks}))" if names else "1"), 2 * names


def census(library: Library, number: int, players: Sequence[str]) -> Counter[Setup]:
    """How many different games of these `players` an import has."""
    condition, values = _of(players)
    query = f"""SELECT kind, size, count(DISTINCT key) FROM members
        WHERE import = ? AND {condition} GROUP BY kind, size"""
    rows = library.rows(query, number, *values)
    return +Counter({(kind, size): count for kind, size, count in rows})


def latest(library: Library, number: int, players: Sequence[str] = ()) -> Iterator[Entry]:
    """An import's games, the latest first."""
    condition, values = _of(players)
    query = f"SELECT game FROM members WHERE import = ? AND {condition} ORDER BY date DESC, game"
    for (game,) in library.rows(query, number, *values):
        # It may be deleted meanwhile.
        with suppress(UnknownError):
            yield library.entry(game)


def delete_members(library: Library, number: int) -> None:
    """Those that no other import has, and that the user has neither named nor analysed."""
    query = """SELECT game FROM members own JOIN entries ON id = game
        WHERE import = ?1 AND name IS NULL AND json_extract(body, '$.lines') IS NULL
        AND NOT EXISTS (SELECT 1 FROM members WHERE game = own.game AND import != ?1)"""
    with library.transaction():
        for (game,) in library.rows(query, number):
            library.delete(game)
