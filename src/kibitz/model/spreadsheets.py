"""Every CSV file that kibitz writes."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from kibitz.files import Kind, beginning_with

#: Where a spreadsheet would begin a formula. In much of the world a semicolon ends a cell too.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[-+=@－＋＝＠])")


def csv_lines(rows: Iterable[Sequence[object]]) -> bytes:
    """Text stays text, behind an apostrophe if need be. Numbers are to be given as numbers."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode(errors="backslashreplace")


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.6g}"
    if value is None or isinstance(value, int):
        return value
    # The writer quotes only the line ending that it uses.
    return _FORMULA.sub("'", str(value).replace("\r", " "))


def table_kind(noun: str, columns: Sequence[str]) -> Kind:
    """Known by its first columns, also after a spreadsheet has saved it in its own way."""
    start = r"\W+".join(columns[:3])
    return Kind(noun, beginning_with(rf"\W*{start}\b".encode()))
