"""CSA. The core reads it; this module cuts it between games, and writes it."""

from collections.abc import Iterator

from kibitz._core import Board
from kibitz.games import shogi_board
from kibitz.games.shogi_board import CSA_NAMES, FILES, RANKS, Move
from kibitz.records.formats.format import (
    Text,
    TextFormat,
    after_last,
    at_ply,
    chunks,
    comment_lines,
    one_line,
)
from kibitz.records.formats.shogi_endings import ending_word
from kibitz.records.items import Item
from kibitz.records.record import Record, start_board
from kibitz.records.time_control import TimeControl

_SIGNATURE = (
    r"V[23](?:\.\d)?[^\S\n]*+\n\s*+[N$P']|N[-+]\S|PI(?:\d\d[A-Z]{2})*\s*$|P1[-+ ]|[-+]\d{4}[A-Z]{2}"
)
# Before a separator or a version, or before a header that directly follows an ending.
_last_cut = after_last(r"\n(?=/[^\S\n]*\n|V\d)|[\n,]%[-+\w]+\s*\n(?=N\+|PI|P1)")
_SIGNS = {"black": "+", "white": "-"}


def _read(text: Text) -> Iterator[Item]:
    return chunks("csa", text, _last_cut)


def _write(record: Record) -> str:
    board = start_board(record)
    lines = [*_header(record), *(_diagram(board) if record.start else ["PI"]), _SIGNS[board.turn]]
    lines += [f"'{colour}_rate:{rating}" for colour, rating in record.ratings.items()]
    for ply, text in enumerate(record.moves):
        code, sign = board.parse(text), _SIGNS[board.turn]
        board.play(code)
        origin, to, _ = Move.of(code)
        file, rank = (0, 0) if isinstance(origin, str) else origin
        piece = CSA_NAMES[(shogi_board.piece_at(board, to) or "").upper()]
        lines.append(f"{sign}{file}{rank}{to[0]}{to[1]}{piece}")
        if (seconds := at_ply(record.times, ply)) is not None and seconds >= 0:
            lines.append(f"T{seconds:.0f}")
        if (score := at_ply(record.evals, ply)) is not None:
            lines.append(f"'** {score:.0f}")
        lines += [f"'* {line}" for line in comment_lines(record, ply)]
    if word := ending_word(record, board):
        lines.append(f"%{word}")
    return "\n".join([*lines, ""])


def _header(record: Record) -> Iterator[str]:
    yield "V2.2"
    for colour, name in record.players.items():
        yield f"N{_SIGNS[colour]}{one_line(name)}"
    start_time = record.date and record.date.replace("-", "/")
    values = {"EVENT": record.event, "SITE": record.site, "START_TIME": start_time}
    yield from (f"${name}:{one_line(value)}" for name, value in values.items() if value)
    if control := TimeControl.parse(record.time_control):
        yield f"$TIME:{control.base:g}+{control.byoyomi:g}+{control.increment:g}"


def _diagram(board: Board) -> Iterator[str]:
    def cell(piece: str | None) -> str:
        return ("+" if piece.isupper() else "-") + CSA_NAMES[piece.upper()] if piece else " * "

    for rank in RANKS:
        yield f"P{rank}" + "".join(
            cell(shogi_board.piece_at(board, (file, rank))) for file in FILES
        )
    for letter, count in shogi_board.hands(board).items():
        yield f"P{cell(letter)[0]}" + f"00{CSA_NAMES[letter.upper()]}" * count


FORMAT = TextFormat(
    "csa",
    "shogi",
    _SIGNATURE,
    _read,
    _write,
    separator="/\n",
    declaration=rb"\s*'CSA encoding=([\w-]+)",
)
