"""From bytes in any encoding, with any line ends, to text in pieces of bounded size."""

import codecs
import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator

from kibitz.records.items import Skip
from kibitz.records.limits import ENDLESS, MAX_GAME_TEXT, MAX_PASSED_TEXT, TOO_LARGE
from kibitz.records.stream import Stream

BLOCK = 1 << 20
#: Stands for bytes that were lost. Readers refuse a game whose moves it touches.
LOST = "\ufffd"

_UNICODE = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be"
# A record has only a few names to judge by, so each further candidate misreads some of these.
_CODE_PAGES = "cp1252 cp932 gb18030"
_LAST_ENTRY = re.compile(r".*\n(?=[^*#\n])(?:[^\n]*+\n)?", re.DOTALL)
_LINE_END = re.compile("\r*\n|\r")


def encoding_of(data: bytes, declared: str | None = None) -> str:
    """Unicode stays a candidate, as an editor that saves a file anew leaves its declaration."""
    import chardet  # Slow to import, and most files are ASCII.

    found = chardet.detect(
        data,
        max_bytes=BLOCK,
        include_encodings=f"{_UNICODE} {declared or _CODE_PAGES}".split(),
        no_match_encoding=declared or "utf-8",
    )
    return found["encoding"] or "utf-8"


def file_name(data: bytes) -> str:
    return data.decode("ascii" if data.isascii() else encoding_of(data), "replace")


def blocks(stream: Stream, declared: str | None = None) -> Iterator[str]:
    """The whole text, every line ended by a single newline."""
    carried = ""
    for block in _decoded(stream, declared):
        text, carried = carried + block, ""
        if "\r" in text:
            # The newline that goes with a last return may be in the next block.
            whole = text.rstrip("\r")
            text, carried = whole.replace("\r\n", "\n"), text[len(whole) :][:2]
            text = _LINE_END.sub("\n", text) if "\r" in text else text
        yield text.replace("\ufeff", "").rstrip("\x1a")
    if stream.damage:
        yield f"{LOST}\n{LOST}"


def _decoded(stream: Stream, declared: str | None) -> Iterator[str]:
    # Plain ASCII says nothing of the encoding, and a large file's first accent can be anywhere.
    while (data := stream.read(BLOCK)) and data.isascii() and b"\0" not in data:
        yield data.decode()
    if data:
        stream.unread(data)
        rest = iter(lambda: stream.read(BLOCK), b"")
        yield from codecs.iterdecode(rest, encoding_of(data, declared), "replace")


def pieces(text: Iterable[str], last_cut: Callable[[str], int]) -> Iterator[tuple[int, str] | Skip]:
    """Regroups text so that no game is split, giving each piece with the number of its first line.

    `last_cut` finds the last place where one game ends or another begins, or 0 for none.
    """
    held, line, began, enough = "", 1, 1, BLOCK // 2
    passed = 0  # Characters of an oversized game, while its end is sought.
    for block in text:
        held += block
        if len(held) < enough:
            continue
        cut = last_cut(held)
        if cut and not passed:
            yield line, held[:cut]
        elif cut:
            # The oversized game ends within this block: find where, and keep what follows it.
            yield Skip(began, TOO_LARGE)
            cut, passed = _first_cut(held, last_cut), 0
        elif passed or len(held) > MAX_GAME_TEXT:
            began = began if passed else line
            cut, passed = len(held), passed + len(held)
            if passed > MAX_PASSED_TEXT:
                yield Skip(began, ENDLESS)
                return
        line += held.count("\n", 0, cut)
        held = held[cut:]
        # Seeking a cut again after each block of a long game would take quadratic time.
        enough = BLOCK // 2 if cut else MAX_GAME_TEXT
    if passed:
        yield Skip(began, TOO_LARGE)
        cut = _first_cut(held, last_cut) or len(held)
        line, held = line + held.count("\n", 0, cut), held[cut:]
    if held:
        yield line, held


def _first_cut(text: str, last_cut: Callable[[str], int]) -> int:
    shortest = bisect(range(len(text)), False, key=lambda end: last_cut(text[:end]) > 0)
    return last_cut(text[:shortest])


def _after_last_entry(text: str) -> int:
    """A run of comments and blank lines stays whole, so that the limit holds for all of it."""
    found = _LAST_ENTRY.match(text)
    return found.end() if found else 0


def lines(text: Iterable[str]) -> Iterator[tuple[int, str] | Skip]:
    """The lines that are not blank, stripped and numbered."""
    for piece in pieces(text, _after_last_entry):
        if isinstance(piece, Skip):
            yield piece
        else:
            numbered = enumerate(map(str.strip, piece[1].split("\n")), piece[0])
            yield from (line for line in numbered if line[1])
