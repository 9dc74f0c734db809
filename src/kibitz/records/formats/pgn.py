"""PGN. The core reads it; this module cuts it between games, and writes it."""

import re
from collections.abc import Iterator

from kibitz._core import MATE
from kibitz.records.formats.format import Text, TextFormat, at_ply, chunks, comment_lines, one_line
from kibitz.records.items import Item
from kibitz.records.record import Record, start_board

_FIRST_MOVE = r"(?:[a-h][34]|(?:[a-h]2-?[a-h][34])|[N♘♞]?[bg]1-?[acfh]3|[N♘♞][acfh]3)(?![\w:])"
_TAG = r"""\[[^\S\n]*\w+[^\S\n]*["“'][^\n]*\]"""
_SIGNATURE = rf"{_TAG}|1\s*+\.*+\s*+{_FIRST_MOVE}|{_FIRST_MOVE} +[N♘♞]?[a-h][5-8]"
# Before a tag that follows no other, or after a line that ends in a result.
_LAST_BOUNDARY = re.compile(
    rf"(?s:.*)(?:[^\]\s]\s*\n(?={_TAG})|(?:1-0|0-1|1/2-1/2|\s\*)[^\S\n]*\n(?=\s*1\.))"
)
_RESULTS = {"white": "1-0", "black": "0-1", "draw": "1/2-1/2", None: "*"}
_TERMINATIONS = {"time": "time forfeit", "foul": "rules infraction", "interrupted": "unterminated"}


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


def _write(record: Record) -> str:
    known = (record.date or "????").split("-")
    tags = {
        "Event": record.event or "?",
        "Site": record.site or "?",
        "Date": ".".join([*known, "??", "??"][:3]),
        "Round": "?",
        "White": record.players.get("white", "?"),
        "Black": record.players.get("black", "?"),
        "Result": _RESULTS[record.winner],
        "WhiteElo": record.ratings.get("white"),
        "BlackElo": record.ratings.get("black"),
        "TimeControl": record.time_control,
        "Termination": record.ending and _TERMINATIONS.get(record.ending, record.ending),
        "Variant": record.rules and "Chess960",
        "SetUp": record.start and "1",
        "FEN": record.start,
    }
    header = [f'[{name} "{_escaped(str(value))}"]' for name, value in tags.items() if value]
    lines = [""]
    for word in [*_movetext(record), _RESULTS[record.winner]]:
        if len(lines[-1]) + len(word) >= 80:
            lines.append("")
        lines[-1] += f" {word}" if lines[-1] else word
    return "\n".join([*header, "", *filter(None, lines), ""])


def _escaped(value: str) -> str:
    return one_line(value).replace("\\", "\\\\").replace('"', '\\"')


def _movetext(record: Record) -> Iterator[str]:
    board = start_board(record)
    number, needs_number = int(board.position().split()[-1]), True
    for ply, move in enumerate(record.moves):
        code = board.parse(move)
        prefix = f"{number}. " if board.turn == "white" else f"{number}... " * needs_number
        yield prefix + board.notation(code)
        number += board.turn == "black"
        board.play(code)
        comment = " ".join(_comment(record, ply))
        needs_number = bool(comment)
        if comment:
            yield f"{{ {comment} }}"


def _comment(record: Record, ply: int) -> Iterator[str]:
    if (score := at_ply(record.evals, ply)) is not None:
        mate_in = MATE - abs(score)
        yield (
            f"[%eval #{'-' * (score < 0)}{mate_in:g}]"
            if mate_in < 1000
            else f"[%eval {score / 100:.2f}]"
        )
    for command, values in (("clk", record.clocks), ("emt", record.times)):
        if (seconds := at_ply(values, ply)) is not None and seconds >= 0:
            minutes, seconds = divmod(seconds, 60)
            shown = f"{seconds:06.3f}".rstrip("0").rstrip(".")
            yield f"[%{command} {minutes // 60:.0f}:{minutes % 60:02.0f}:{shown}]"
    # PGN has no way to escape a brace.
    yield from (line.replace("{", "(").replace("}", ")") for line in comment_lines(record, ply))


FORMAT = TextFormat("pgn", "chess", _SIGNATURE, _read, _write, separator="\n")
