"""The file. Whatever it holds is an entry, so that one mechanism lists, finds and deletes it.

docs/formats.md has the format. A change to it needs a new `VERSION` and a migration.
"""

import json
import re
import sqlite3
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from kibitz.errors import KibitzError, UnknownError
from kibitz.files import writing
from kibitz.language import packed, phrase, unpacked

NAME, VERSION = "library.sqlite", 1
PAGE = 50
#: "kbtz", in the file's header.
_APPLICATION = 0x6B62747A
_SCHEMA = f"""
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, identity TEXT, name TEXT,
    added TEXT NOT NULL, summary TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (kind, identity));
CREATE INDEX by_kind ON entries (kind, id);
CREATE VIRTUAL TABLE words USING fts5 (kind, text, prefix = '1 2 3 4 5 6 7 8', detail = column);
CREATE TABLE members (
    import INTEGER REFERENCES entries ON DELETE CASCADE,
    game INTEGER REFERENCES entries ON DELETE CASCADE,
    kind TEXT NOT NULL, size INTEGER, black TEXT NOT NULL, white TEXT NOT NULL, date TEXT,
    key TEXT, PRIMARY KEY (import, game)) WITHOUT ROWID;
CREATE INDEX by_game ON members (game);
CREATE TABLE steps (
    job INTEGER REFERENCES entries ON DELETE CASCADE, name TEXT, value TEXT NOT NULL,
    PRIMARY KEY (job, name));
CREATE TABLE cards (
    puzzle INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, player TEXT NOT NULL,
    due TEXT, card TEXT);
CREATE TABLE attempts (
    puzzle INTEGER REFERENCES entries ON DELETE CASCADE, number INTEGER, at TEXT NOT NULL,
    moves TEXT NOT NULL, is_solved INTEGER NOT NULL, PRIMARY KEY (puzzle, number));
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION}
"""
#: The keys of a summary that a search looks in, besides the name.
_SEARCHED = ("game", "players", "player", "event", "date", "opening", "theme", "source", "model")
_SECONDS_TO_WAIT = 30
#: Japanese and Chinese have no spaces, so a search may begin at any character.
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")


@dataclass
class Entry:
    kind: str
    #: What a list shows of it.
    summary: dict[str, Any]
    #: The rest. A list leaves it empty.
    body: dict[str, Any] = field(default_factory=dict)
    #: The user's own.
    name: str | None = None
    id: int = 0
    added: str = ""

    @property
    def listed(self) -> dict[str, Any]:
        own = {"id": self.id, "kind": self.kind, "name": self.name, "added": self.added}
        return self.summary | own


class Library:
    def __init__(self, folder: Path, database: sqlite3.Connection) -> None:
        self.folder, self._database, self._lock = folder, database, threading.RLock()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of it is saved or none, and no other thread or server writes meanwhile."""
        with self._lock, _explained(self.folder):
            if self._database.in_transaction:
                yield
                return
            with self._database:
                self._database.execute("BEGIN IMMEDIATE")
                yield

    def rows(self, statement: str, *values: object) -> list[Any]:
        with self._lock, _explained(self.folder):
            return self._database.execute(statement, values).fetchall()

    def add(self, entry: Entry, identity: str | None = None) -> bool:
        """Gives it its `id`. False if its kind has that `identity` already: the id is then that."""
        with self.transaction():
            query = "SELECT id FROM entries WHERE kind = ? AND identity = ?"
            if known := self.rows(query, entry.kind, identity):
                entry.id = known[0][0]
                return False
            entry.added = now()
            [(entry.id,)] = self.rows(
                "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id", entry.kind,
                identity, entry.name, entry.added, dumped(entry.summary), dumped(entry.body),
            )  # fmt: skip
            self._index(entry)
        return True

    def entry(self, number: int, kinds: Sequence[str] = (), *, whole: bool = True) -> Entry:
        found = self._select("WHERE id = ?", number, whole=whole)
        if not found or (kinds and found[0].kind not in kinds):
            raise UnknownError(phrase("That is no longer here."))
        return found[0]

    @contextmanager
    def changing(self, number: int, kinds: Sequence[str] = ()) -> Iterator[Entry]:
        with self.transaction():
            yield (entry := self.entry(number, kinds))
            self.rows(
                "UPDATE entries SET name = ?, summary = ?, body = ? WHERE id = ?",
                entry.name, dumped(entry.summary), dumped(entry.body), number,
            )  # fmt: skip
            self._index(entry)

    def delete(self, number: int) -> None:
        with self.transaction():
            self.rows("DELETE FROM entries WHERE id = ?", number)
            self.rows("DELETE FROM words WHERE rowid = ?", number)

    def entries(
        self, kinds: Sequence[str], search: str = "", before: int | None = None, most: int = PAGE
    ) -> list[Entry]:
        """The newest first, from `before` that id. Each word searched for begins one of theirs."""
        before = before or 2**62
        if words := _words(search):
            terms = [f'text:"{each}"*' for each in words]
            match = " AND ".join([f"kind:({' OR '.join(kinds)})", *terms])
            query = "SELECT rowid FROM words(?) WHERE rowid < ? ORDER BY rowid DESC LIMIT ?"
            return self._select(f"WHERE id IN ({query}) ORDER BY id DESC", match, before, most)
        newest = "WHERE kind = ? AND id < ? ORDER BY id DESC LIMIT ?"
        found = (each for kind in kinds for each in self._select(newest, kind, before, most))
        return sorted(found, key=lambda each: -each.id)[:most]

    def _select(self, clause: str, *values: object, whole: bool = False) -> list[Entry]:
        columns = f"kind, summary, {'body' if whole else 'NULL'}, name, id, added"
        rows = self.rows(f"SELECT {columns} FROM entries {clause}", *values)
        return [
            Entry(kind, loaded(summary), loaded(body or "{}"), *rest)
            for kind, summary, body, *rest in rows
        ]

    def _index(self, entry: Entry) -> None:
        values = [entry.name, *map(entry.summary.get, _SEARCHED)]
        texts = (" ".join(each.values()) if isinstance(each, dict) else each for each in values)
        words = _words(" ".join(filter(None, texts)))
        ends = [word[at.start() :] for word in words for at in _UNSPACED.finditer(word, 1, 30)]
        statement = "REPLACE INTO words (rowid, kind, text) VALUES (?, ?, ?)"
        self.rows(statement, entry.id, entry.kind, " ".join(words + ends))


def dumped(value: object) -> str:
    return json.dumps(packed(value), separators=(",", ":"))


def loaded(text: str) -> Any:
    return unpacked(json.loads(text))


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


@contextmanager
def open_library(folder: Path) -> Iterator[Library]:
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with _explained(folder):
        database = sqlite3.connect(
            folder / NAME, _SECONDS_TO_WAIT, isolation_level=None, check_same_thread=False
        )
    with closing(database):
        library = Library(folder, database)
        library.rows("PRAGMA foreign_keys = ON")
        with library.transaction():
            _check_or_begin(library)
        yield library


def _check_or_begin(library: Library) -> None:
    if not library.rows("SELECT 1 FROM sqlite_master"):
        for statement in _SCHEMA.split(";"):
            library.rows(statement)
    path = library.folder / NAME
    if library.rows("PRAGMA application_id") != [(_APPLICATION,)]:
        raise KibitzError(f"{path} is another program's file. Give another --folder.")
    if library.rows("PRAGMA user_version")[0][0] > VERSION:
        raise KibitzError(f"{path} is from a newer kibitz. Upgrade, or give another --folder.")


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as cause:
        raise KibitzError(
            f"Cannot use the library {folder / NAME}: {cause}. --folder names another place."
        ) from cause
