"""From bytes in any encoding, with any line ends, to text in pieces of bounded size."""

import codecs
import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator

from kibitz.records.encodings import LATIN, SAMPLE, legacy_encoding, wide_encoding
from kibitz.records.items import Skip
from kibitz.records.limits import MAX_GAME_TEXT, TOO_LARGE
from kibitz.records.stream import Stream

BLOCK = 1 << 20
#: Stands for bytes that were lost. Readers refuse a game whose moves it touches.
LOST = "\ufffd"

# No byte below "0" is ever the second half of a character.
_LAST_WHOLE_CHARACTER = re.compile(rb".*[\x00-\x0c\x0e-\x2f]", re.DOTALL)
_LINE_END = re.compile("\r*\n|\r")


def decode(data: bytes) -> str:
    """Line by line if need be, since files that were joined can mix encodings."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        pass
    lines = data.splitlines(keepends=True)
    as_utf8 = [line.decode(errors="replace") for line in lines]
    foreign = [line for line, text in zip(lines, as_utf8, strict=True) if LOST in text]
    encoding = legacy_encoding(data, b"".join(foreign))
    mostly_utf8 = sum(not line.isascii() for line in lines) > 2 * len(foreign)

    def decode_line(line: bytes, text: str) -> str:
        # One or two Chinese or Japanese characters can be valid UTF-8 by chance.
        by_chance = 0 < len(line) - len(text) <= 2 and encoding != LATIN and not mostly_utf8
        return line.decode(encoding, "replace") if LOST in text or by_chance else text

    return "".join(map(decode_line, lines, as_utf8))


def blocks(stream: Stream) -> Iterator[str]:
    """The whole text, every line ended by a single newline."""
    wide = wide_encoding(stream.peek(SAMPLE))
    carried = ""
    for block in _wide_blocks(stream, wide) if wide else _narrow_blocks(stream):
        text, carried = carried + block, ""
        if "\r" in text:
            # The newline that goes with a last return may be in the next block.
            whole = text.rstrip("\r")
            text, carried = whole.replace("\r\n", "\n"), text[len(whole) :][:2]
            text = _LINE_END.sub("\n", text) if "\r" in text else text
        yield text.replace("\ufeff", "")
    if stream.damage:
        yield f"{LOST}\n{LOST}"


def _wide_blocks(stream: Stream, encoding: str) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    while data := stream.read(BLOCK):
        yield decoder.decode(data)
    yield decoder.decode(b"", final=True)


def _narrow_blocks(stream: Stream) -> Iterator[str]:
    while data := stream.read(BLOCK):
        if len(data) == BLOCK:
            end = data.rfind(b"\n") + 1
            if not end:
                whole = _LAST_WHOLE_CHARACTER.match(data)
                end = whole.end() if whole else BLOCK
            stream.unread(data[end:])
            data = data[:end]
        yield decode(data.rstrip(b"\x1a"))


def pieces(text: Iterable[str], last_cut: Callable[[str], int]) -> Iterator[tuple[int, str] | Skip]:
    """Regroups text so that no game is split, giving each piece with the number of its first line.

    `last_cut` finds the last place where one game ends or another begins, or 0 for none.
    """
    held, line, overflowed = "", 1, False
    for block in text:
        held += block
        if len(held) < BLOCK // 2:
            continue
        cut = last_cut(held)
        if cut and not overflowed:
            yield line, held[:cut]
        elif cut:
            # The oversized game ends within this block: find where, and keep what follows it.
            cut, overflowed = _first_cut(held, last_cut), False
        elif overflowed or len(held) > MAX_GAME_TEXT:
            if not overflowed:
                yield Skip(line, TOO_LARGE)
            cut, overflowed = len(held), True
        line += held.count("\n", 0, cut)
        held = held[cut:]
    if held and not overflowed:
        yield line, held


def _first_cut(text: str, last_cut: Callable[[str], int]) -> int:
    shortest = bisect(range(len(text)), False, key=lambda end: last_cut(text[:end]) > 0)
    return last_cut(text[:shortest])


def lines(text: Iterable[str]) -> Iterator[tuple[int, str] | Skip]:
    """The lines that are not blank, stripped and numbered."""
    for piece in pieces(text, lambda held: held.rfind("\n") + 1):
        if isinstance(piece, Skip):
            yield piece
        else:
            numbered = enumerate(map(str.strip, piece[1].split("\n")), piece[0])
            yield from (line for line in numbered if line[1])
