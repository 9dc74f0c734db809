"""Reviews and reports as the page shows them: with the boards that it draws."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from kibitz._core import Board
from kibitz.analysis.coaching import Coaching
from kibitz.analysis.misses import Miss
from kibitz.analysis.notes import unreviewed
from kibitz.analysis.priorities import Example
from kibitz.analysis.review import Review, ReviewedMove
from kibitz.analysis.scouting import Scouting
from kibitz.analysis.traps import Error, Trap
from kibitz.records.record import Record, boards_of, start_board
from kibitz.web import boards

Document = dict[str, Any]

_MOST_RECURRING, _MOST_PUZZLES = 6, 24


def review_document(record: Record, moves: Sequence[ReviewedMove]) -> Document:
    """The `moves` are those judged so far, in order of play."""
    positions = boards_of(record)
    return Review(record, list(moves)).as_dict() | {
        "record": replace(unreviewed(record), advice=[]).as_dict(),
        "notations": positions[-1].recent_notations(len(record.moves)),
        "frames": list(map(boards.frame, positions, [None, *record.moves])),
        "lines": {each.ply: _lines(positions[each.ply - 1], each) for each in moves if each.label},
    }


def coaching_document(made: Coaching) -> Document:
    def draw(entries: list[Document], examples: Sequence[Example | Miss]) -> None:
        for entry, example in zip(entries, examples, strict=False):
            record, ply = made.reviews[example.games[0] - 1].record, example.move.ply
            last = record.moves[ply - 2] if ply > 1 else None
            entry |= _picture(boards_of(record)[ply - 1], last, example.move)

    document = made.as_dict()
    for entry, priority in zip(document["priorities"], made.priorities, strict=True):
        draw(entry["examples"], priority.examples)
    draw(document["recurring"], made.recurring[:_MOST_RECURRING])
    draw(document["misses"], made.misses[:_MOST_PUZZLES])
    return document


def scouting_document(made: Scouting) -> Document:
    def draw(board: Board, branches: list[Document]) -> None:
        for branch in branches:
            after = board.after(board.parse(branch["move"]))
            branch["frame"] = boards.frame(after, branch["move"])
            draw(after, branch["branches"])

    document, start = made.as_dict(), start_board(made.start)
    for entry, side in zip(document["sides"], made.sides, strict=True):
        draw(start, entry["tree"])
        found: list[Error | Trap] = [*side.errors, *side.traps]
        for shown, each in zip([*entry["errors"], *entry["traps"]], found, strict=True):
            board = boards_of(replace(made.start, moves=each.moves))[-1]
            shown |= _picture(board, each.moves[-1] if each.moves else None, each.move)
    return document | {"frame": boards.frame(start, None)}


def _picture(board: Board, last: str | None, move: ReviewedMove) -> Document:
    return {"frame": boards.frame(board, last), "lines": _lines(board, move)}


def _lines(board: Board, move: ReviewedMove) -> Document:
    lines = {"better": move.line, "refutation": [move.move, *move.refutation]}
    return {name: boards.frames(board, line) for name, line in lines.items()}
