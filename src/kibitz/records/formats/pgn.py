"""PGN. The core reads it; this module cuts it between games."""

import re
from collections.abc import Iterator

from kibitz.records.formats.format import Text, TextFormat, chunks
from kibitz.records.formats.pgn_writer import write
from kibitz.records.items import Item

_KNIGHT = "[N♘♞SCPJHK\N{CYRILLIC CAPITAL LETTER KA}]"
_FIRST_MOVE = rf"(?:[a-h][34]|[a-h]2-?[a-h][34]|{_KNIGHT}?[bg]1-?[acfh]3|{_KNIGHT}[acfh]3)(?![\w:])"
_TAG = r"""\[[^\S\n]*\w+[^\S\n]*["“'][^\n]*\]"""
_SIGNATURE = rf"{_TAG}|1\s*+\.*+\s*+{_FIRST_MOVE}|{_FIRST_MOVE} +[N♘♞]?[a-h][5-8]"
# Before a tag that follows no other, or after a line that ends in a result.
_LAST_BOUNDARY = re.compile(
    rf"(?s:.*)(?:[^\]\s]\s*\n(?={_TAG})|(?:1-0|0-1|1/2-1/2|\s\*)[^\S\n]*\n(?=\s*1\.))"
)


def _last_cut(text: str) -> int:
    """Comments can quote whole games, so a boundary counts only outside them."""
    end = len(text)
    while found := _LAST_BOUNDARY.match(text, 0, end):
        cut = found.end()
        opened = text.rfind("{", 0, cut)
        if opened <= text.rfind("}", 0, cut):
            return cut
        # No comment is this long: its brace was never closed, which the core will report.
        if cut - opened > 250_000 and "}" not in text[cut:].partition("{")[0]:
            return cut
        end = opened
    return 0


def _read(text: Text) -> Iterator[Item]:
    return chunks("pgn", text, _last_cut)


FORMAT = TextFormat("pgn", "chess", _SIGNATURE, _read, write, separator="\n")
