import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from kibitz._core import Board
from kibitz.records.items import Assumptions, Chunk, Draft, Item, Skip
from kibitz.records.record import Record
from kibitz.records.text import pieces

#: Parses the game at an offset. It gives a function that replays the game, and where the game ends.
GameParser = Callable[[str, int], tuple[Callable[[], Draft], int]]


class Text(NamedTuple):
    """A decoded file, to be read once."""

    name: str
    blocks: Iterable[str]
    assumptions: Assumptions
    #: False if only main lines are wanted, so that a reader need not replay variations.
    whole: bool = True


def _as_utf8(games: Iterable[str], _suffix: str) -> Iterator[bytes]:
    return map(str.encode, games)


@dataclass(frozen=True)
class TextFormat:
    name: str
    #: None if it can hold any game.
    game: str | None
    #: A pattern for the start of a line that only this format has.
    signature: str
    read: Callable[[Text], Iterator[Item]]
    write: Callable[[Record], str] | None = None
    #: What goes between two games of one file.
    separator: str = ""
    #: A pattern for how a file that declares its encoding begins. Its group is the encoding's
    #: name, and without one the format is always UTF-8.
    declaration: bytes | None = None
    #: Besides its name.
    other_suffixes: tuple[str, ...] = ()
    #: Turns each written game into bytes, for a file with some suffix.
    encode: Callable[[Iterable[str], str], Iterator[bytes]] = _as_utf8


def chunks(format_name: str, text: Text, last_cut: Callable[[str], int]) -> Iterator[Item]:
    """Leaves the reading to the core."""
    for piece in pieces(text.blocks, last_cut):
        yield piece if isinstance(piece, Skip) else Chunk(format_name, piece[1].encode(), piece[0])


def by_line(
    entries: Iterable[tuple[int, str] | Skip], read_game: Callable[[str], Draft | None]
) -> Iterator[Item]:
    """For a game a line. `read_game` gives None for prose and raises ValueError for a bad game."""
    for entry in entries:
        if isinstance(entry, Skip):
            yield entry
            continue
        try:
            if draft := read_game(entry[1]):
                yield draft
        except ValueError as cause:
            yield Skip(entry[0], str(cause))


def play_moves(board: Board, moves: Iterable[str]) -> None:
    for move in moves:
        try:
            board.play(board.parse(move))
        except ValueError as cause:
            raise ValueError(f"{cause} at ply {board.ply + 1}") from cause


def after_last(pattern: str) -> Callable[[str], int]:
    """A `last_cut` for games that end, or begin, where `pattern` ends."""
    last = re.compile(f"(?s:.*)(?:{pattern})")
    return lambda text: found.end() if (found := last.match(text)) else 0


def scan(text: Text, boundary: str, opening: str, read_game: GameParser) -> Iterator[Item]:
    """For games that can span or share lines. One begins at each `opening`.

    The text is first cut wherever `boundary` matches, so that no fault reaches the next game.
    """
    for piece in pieces(text.blocks, after_last(f"(?={boundary})")):
        if isinstance(piece, Skip):
            yield piece
            continue
        (line, held), start = piece, 0
        for end in [*(found.start() for found in re.finditer(boundary, held)), len(held)]:
            yield from _scan_part(held[start:end], line, re.compile(opening), read_game)
            line, start = line + held.count("\n", start, end), end


def _scan_part(
    part: str, line: int, opening: re.Pattern[str], read_game: GameParser
) -> Iterator[Item]:
    at = counted = 0
    while found := opening.search(part, at):
        line += part.count("\n", counted, found.start())
        counted, at = found.start(), len(part)
        try:
            replay, at = read_game(part, counted)
            yield replay()
        except ValueError as cause:
            yield Skip(line, str(cause))


def one_line(text: str) -> str:
    """A name or comment that cannot break out of its line."""
    return re.sub(r"[\x00-\x1f\x7f\x85\u2028\u2029]+", " ", text)
