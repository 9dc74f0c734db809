"""`Record`, which is one game as a Python object, and its conversions from boards and tables."""

import datetime
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import pyarrow as pa

from kibitz._core import Board, Sheet
from kibitz.errors import KibitzError
from kibitz.games import GAMES, along
from kibitz.records.advice import Advice, rounded, unpacked
from kibitz.records.tree import NUMERIC_FIELDS, Variation, variation_of
from kibitz.time_control import TimeControl

COLOURS = ("black", "white")
#: The site of the games that are played in kibitz itself.
OWN_SITE = "kibitz"
#: A tag for a gomoku game that began under an opening rule such as swap2. For each opening stone it
#: gives the colour that the stone's placer went on to play, or "?" if that is not known.
OPENING_STONES = "OpeningStones"


@dataclass(frozen=True, kw_only=True)
class Record:
    """One game of chess, shogi or gomoku. Whatever its file does not state is None or empty.

    A per-move list is either empty or has one entry for each move.

    Attributes:
        game: "chess", "shogi" or "gomoku".
        start: The starting position as FEN, SFEN or rows of stones, or None for the usual one.
        size: The side of a gomoku board, in points.
        rules: "chess960", "freestyle", "standard" or "renju".
        moves: The moves that were played, as engines write them: "e2e4" in chess, "7g7f" in shogi
            and "h8" in gomoku.
        winner: "black", "white" or "draw".
        ending: How the game ended, such as "resignation" or "checkmate".
        players: The players' names, keyed by "black" and "white".
        ratings: The players' ratings, with the same keys.
        date: The date, as much of YYYY-MM-DD as is known.
        time: The time of day at which the game began, as HH:MM:SS in the file's time zone.
        time_control: The time control in seconds, such as "600+5".
        event: The name of the tournament or event.
        site: The place or the server where the game was played.
        clocks: The seconds left after each move.
        times: The seconds spent on each move.
        evals: An engine's score after each move, in centipawns for White in chess and for Black in
            shogi.
        comments: The comment on each move.
        advice: A teacher engine's score and best moves for the position before each move.
        marks: The annotation marks on each move, such as "!" and "$10".
        intro: The comment before the first move.
        outro: The comment on the ending.
        variations: The alternatives to the main line's moves.
        tags: The header's other values, such as "Round".
    """

    game: str
    start: str | None = None
    size: int | None = None
    rules: str | None = None
    moves: list[str]
    winner: str | None = None
    ending: str | None = None
    players: dict[str, str] = field(default_factory=dict)
    ratings: dict[str, int] = field(default_factory=dict)
    date: str | None = None
    time: str | None = None
    time_control: str | None = None
    event: str | None = None
    site: str | None = None
    clocks: list[float | None] = field(default_factory=list)
    times: list[float | None] = field(default_factory=list)
    evals: list[float | None] = field(default_factory=list)
    comments: list[str | None] = field(default_factory=list)
    advice: list[Advice | None] = field(default_factory=list)
    marks: list[list[str]] = field(default_factory=list)
    intro: str | None = None
    outro: str | None = None
    variations: list[Variation] = field(default_factory=list)
    tags: dict[str, str] = field(default_factory=dict)

    def as_dict(self) -> dict[str, Any]:
        """Return the game as the JSON object that `kibitz convert --to jsonl` writes."""
        always = ("moves", "winner", "size" if self.size else "start")
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        values["variations"] = [each.as_dict() for each in self.variations]
        return {name: value for name, value in values.items() if value or name in always}


def record_from(values: dict[str, Any]) -> Record:
    """Rebuild a record from the result of `Record.as_dict`. The values are not checked."""
    values = values | {"variations": list(map(variation_of, values.get("variations", ())))}
    return Record(**values)


def time_tag(record: Record) -> str | None:
    """Return the time of day for a header, in the `Time` tag's own spelling if that agrees."""
    spelt = record.tags.get("Time")
    has_day = len(record.date or "") == len("YYYY-MM-DD")
    return (
        record.time
        if record.time and has_day and Sheet.time_of_day(spelt or "") != record.time
        else spelt
    )


def start_board(record: Record) -> Board:
    """Return the position before the record's first move."""
    return Board(record.game, record.start, record.rules, record.size)


def boards_of(record: Record) -> Sequence[Board]:
    """Return the board before each move and after the last, each made on demand as by `along`."""
    setup = record.start, record.rules, record.size
    start, end = (GAMES[record.game].board(moves, *setup) for moves in ((), record.moves))
    return along(start, end.history)


def record_of(board: Board, **fields: Any) -> Record:
    """Return a record of the game played so far on `board`, with any other `fields` given."""
    size = GAMES[board.game].size_of(board)
    moves = Board(board.game, board.start, board.rules, size).play_all(board.history)
    return Record(
        game=board.game, start=board.start, size=size, rules=board.rules, moves=moves, **fields
    )


def played_game_fields(ratings: dict[str, int], control: TimeControl | None) -> dict[str, Any]:
    """Return the `Record` fields for a game that has just been played in kibitz.

    The `ratings` must be on the online scale, because readers take this site for a server.
    """
    return {
        "ratings": ratings,
        "site": OWN_SITE,
        "date": datetime.date.today().isoformat(),
        "time_control": str(control) if control else None,
    }


def records_of(table: pa.Table) -> Iterator[Record]:
    """Yield each row of a table as a `Record`. A row with illegal moves raises `KibitzError`."""
    for batch in table.drop_columns(["key", "chosen"]).to_batches(256):
        yield from map(_record_from_row, batch.to_pylist())


def _record_from_row(row: dict[str, Any]) -> Record:
    try:
        board = Board(row["game"], row["start"], row["rules"], row["size"])
        row["advice"] = unpacked(board, row["moves"], row["advice"]) if row["advice"] else []
        row["moves"] = board.play_all(row["moves"])
    except ValueError as cause:
        raise KibitzError(f"A dataset is damaged ({cause}). Prepare it again.") from cause
    players = {colour: row.pop(colour) for colour in COLOURS}
    ratings = {colour: row.pop(f"{colour}_rating") for colour in COLOURS}
    for name in NUMERIC_FIELDS:
        row[name] = [rounded(value) for value in row[name] or ()]
    row["comments"] = row["comments"] or []
    if tree := row.pop("tree", None):
        row |= json.loads(tree)
        row["variations"] = list(map(variation_of, row.get("variations", ())))
    return Record(
        players={colour: name for colour, name in players.items() if name},
        ratings={colour: rating for colour, rating in ratings.items() if rating},
        **row,
    )
