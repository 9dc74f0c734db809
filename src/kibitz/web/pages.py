"""A review as the page shows it, and as a file: that page alone, or an annotated record."""

import base64
import json
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any

from kibitz.analysis.notes import annotated, unreviewed
from kibitz.analysis.review import Review, ReviewedMove, boards_of
from kibitz.files import Kind, Output, StrPath, beginning_with, open_output
from kibitz.records.record import Record
from kibitz.records.writing import open_records, write
from kibitz.web import boards

STATIC = Path(__file__).parent / "static"
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:">
<title>kibitz review</title>
<style>{style}</style>
<script type="importmap">{modules}</script>
<script type="application/json" id="review">{review}</script>
<script type="module">import "kibitz/saved-review.js";</script>
<main></main>
</html>
"""  # noqa: E501
_REVIEW = Kind("a page of a review", beginning_with(rb".*<title>kibitz review</title>"))


def review_document(record: Record, moves: Sequence[ReviewedMove]) -> dict[str, Any]:
    """The `moves` are those judged so far, in order of play."""
    positions = boards_of(record)
    return Review(record, list(moves)).as_dict() | {
        "record": replace(unreviewed(record), advice=[]).as_dict(),
        "notations": positions[-1].recent_notations(len(record.moves)),
        "frames": list(map(boards.frame, positions, [None, *record.moves])),
        "lines": {
            each.ply: boards.frames(positions[each.ply - 1], each.line)
            for each in moves
            if each.label
        },
    }


def is_page(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm")


def open_review(output: StrPath, reads: Sequence[StrPath]) -> AbstractContextManager[Output]:
    """For `write_review`."""
    if is_page(Path(output)):
        return open_output(output, _REVIEW, reads)
    return open_records(output, reads)


def write_review(review: Review, output: StrPath) -> None:
    """As a page that needs no other file if `output` ends in .html, or else an annotated record."""
    if not is_page(Path(output)):
        write([annotated(review)], output)
        return
    document = review_document(review.record, review.moves) | {"pieces": boards.chess_pieces()}
    page = _PAGE.format(
        style=(STATIC / "style.css").read_text("utf-8"),
        modules=json.dumps({"imports": _modules()}),
        # No name or comment can then end the script that holds it.
        review=json.dumps(document).replace("<", "\\u003c"),
    )
    with open_output(output, _REVIEW) as opened, opened.file() as file:
        file.write(page.encode())


def _modules() -> dict[str, str]:
    """A module at a data address can import others only by a name from the import map."""
    sources = {path.name: path.read_bytes() for path in sorted(STATIC.glob("*.js"))}
    return {
        f"kibitz/{name}": "data:text/javascript;base64,"
        + base64.b64encode(source.replace(b'from "./', b'from "kibitz/')).decode()
        for name, source in sources.items()
    }
