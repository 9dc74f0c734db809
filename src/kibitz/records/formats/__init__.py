"""The record formats, a module each, and how a file's content picks one."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain

from kibitz.records.formats import (
    csa,
    jkf,
    jsonl,
    kif,
    move_text,
    packed,
    parquet,
    pgn,
    playok,
    psq,
    rif,
    sgf,
    usi,
)
from kibitz.records.formats.format import Text, TextFormat
from kibitz.records.items import Assumptions, Item
from kibitz.records.stream import Stream
from kibitz.records.text import blocks

#: The signature that comes first in a file decides. On one line, the first of these does.
TEXT_FORMATS: list[TextFormat] = [
    each.FORMAT for each in (jkf, jsonl, rif, sgf, psq, csa, kif, usi, move_text, playok, pgn)
]
WRITERS = {each.name: each for each in TEXT_FORMATS if each.write}

#: How far into a file its first record may begin.
_HEAD = 200_000
_SAMPLE = 1024
_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1A), *range(0x1C, 0x20)])
_DECLARATIONS = [re.compile(each.declaration) for each in TEXT_FORMATS if each.declaration]
#: Programs on Windows declare the standard, and write the code page that extends it.
_EXTENDED = {"shift_jis_2004": "cp932", "iso8859-1": "cp1252", "ascii": "cp1252"}


def read(stream: Stream, assumptions: Assumptions, *, whole: bool = True) -> Iterator[Item] | None:
    """The games in a plain file, or None if it holds no records."""
    if parquet.recognises(stream):
        return parquet.read(stream)
    if packing := packed.recognise(stream):
        return packed.read(stream, packing)
    text = blocks(stream, _declared_encoding(stream.peek(_SAMPLE)))
    head = next(text, "")
    if _is_binary(head):
        return None
    found = _recognise(head, assumptions.game)
    return found.read(Text(stream.name, chain([head], text), assumptions, whole)) if found else None


def _declared_encoding(head: bytes) -> str | None:
    for declaration in _DECLARATIONS:
        if found := declaration.match(head):
            from chardet.registry import lookup_encoding

            name = lookup_encoding(found[1].decode() if found.lastindex else "utf-8")
            # It was found as ASCII, so it is wrong if it names UTF-16, UTF-7 or EBCDIC.
            if name and b"+7776FU".decode(name, "replace") == "+7776FU":
                return _EXTENDED.get(name, name)
            break
    return None


def _is_binary(text: str) -> bool:
    sample = text[:_SAMPLE].encode()
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    return controls > max(4, len(sample) // 50)


def _recognise(head: str, game: str | None) -> TextFormat | None:
    found = _signatures(game).search(head, 0, _HEAD)
    return TEXT_FORMATS[int(found.lastgroup[1:])] if found and found.lastgroup else None


@cache
def _signatures(game: str | None) -> re.Pattern[str]:
    """A bare "e4 e5 d4" is chess or gomoku, so the game that the user named has first claim."""
    ranked = sorted(enumerate(TEXT_FORMATS), key=lambda each: each[1].game not in (game, None))
    choices = "|".join(f"(?P<f{index}>{each.signature})" for index, each in ranked)
    return re.compile(rf"^[^\S\n]*+(?:{choices})", re.MULTILINE)
