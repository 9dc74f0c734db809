"""A review or a report as a file: a page that needs no other, or records."""

import base64
import json
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from kibitz.analysis.coaching import Coaching
from kibitz.analysis.notes import annotated
from kibitz.analysis.review import Review
from kibitz.analysis.scouting import Scouting
from kibitz.files import Kind, Output, StrPath, beginning_with, open_output
from kibitz.records.record import Record
from kibitz.records.writing import open_records, write
from kibitz.web import boards
from kibitz.web.documents import Document, coaching_document, review_document, scouting_document

STATIC = Path(__file__).parent / "static"
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:">
<title>kibitz {kind}</title>
<style>{style}</style>
<script type="importmap">{modules}</script>
<script type="application/json" id="review">{review}</script>
<script type="module">import "kibitz/saved.js";</script>
<main></main>
</html>
"""  # noqa: E501
_REVIEW = Kind(
    "a page of a review", beginning_with(rb".*<title>kibitz (review|(scouting )?report)</title>")
)


def is_page(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm")


def open_review(output: StrPath, reads: Sequence[StrPath]) -> AbstractContextManager[Output]:
    """For `write_review`."""
    if is_page(Path(output)):
        return open_output(output, _REVIEW, reads)
    return open_records(output, reads)


def write_review(review: Review | Coaching | Scouting, output: StrPath) -> None:
    """As a page that needs no other file if `output` ends in .html.

    Otherwise as records: the annotated game, a player's puzzles, or an opponent's traps.
    """
    if not is_page(Path(output)):
        write(_records(review), output)
        return
    document = _document(review) | {"pieces": boards.chess_pieces()}
    page = _PAGE.format(
        kind=document["kind"],
        style=(STATIC / "style.css").read_text("utf-8"),
        modules=json.dumps({"imports": _modules()}),
        # No name or comment can then end the script that holds it.
        review=json.dumps(document).replace("<", "\\u003c"),
    )
    with open_output(output, _REVIEW) as opened, opened.file() as file:
        file.write(page.encode())


def _records(review: Review | Coaching | Scouting) -> list[Record]:
    if isinstance(review, Review):
        return [annotated(review)]
    return review.puzzles if isinstance(review, Coaching) else review.traps


def _document(review: Review | Coaching | Scouting) -> Document:
    if isinstance(review, Review):
        return review_document(review.record, review.moves) | {"kind": "review"}
    if isinstance(review, Coaching):
        return coaching_document(review) | {"kind": "report"}
    return scouting_document(review) | {"kind": "scouting report"}


def _modules() -> dict[str, str]:
    """A module at a data address can import others only by a name from the import map."""
    sources = {path.name: path.read_bytes() for path in sorted(STATIC.glob("*.js"))}
    return {
        f"kibitz/{name}": "data:text/javascript;base64,"
        + base64.b64encode(source.replace(b'from "./', b'from "kibitz/')).decode()
        for name, source in sources.items()
    }
