"""What the gomoku formats have in common."""

import re
from collections.abc import Iterable

from kibitz._core import Board
from kibitz.records.formats.format import play_moves
from kibitz.records.items import Assumptions, Draft

PASSES = ("--", "pass")
_RULE_WORDS = {
    "renju": "renju|连珠|連珠|rif|yamaguchi|soosyrv|taraguchi|tarannikov|sakata|jonsson|^[24]$",
    "freestyle": "free|fastgame|无禁|無禁|^0$",
    "standard": "standard|exact|^1$",
}


def rules_named(text: str) -> str | None:
    """From a league's name, a rule's name, or Gomocup's number for it."""
    text = text.strip().lower()
    if re.search("caro|connect ?6|pente", text):
        raise ValueError(f"the game {text[:40]!r} is not gomoku")
    return next((rules for rules, words in _RULE_WORDS.items() if re.search(words, text)), None)


def point(column: int, row: int) -> str:
    """Column 0, row 0 is a1. Nothing outside the largest board is a point."""
    if not (0 <= column < 26 and row >= 0):
        raise ValueError("a move is off the board")
    return f"{chr(ord('a') + column)}{row + 1}"


def replay(
    moves: Iterable[str], rules: str | None, size: int | None, assumed: Assumptions
) -> Draft:
    """The game up to its first pass, after which the colours no longer alternate."""
    board = Board("gomoku", None, rules or assumed.gomoku_rules, size or assumed.size)
    for move in moves:
        if move.lower() in PASSES:
            break
        try:
            play_moves(board, [move])
        except ValueError as cause:
            raise ValueError(f"{cause}{_why_illegal(board, move, sized=bool(size))}") from cause
    return Draft(board)


def _why_illegal(board: Board, move: str, *, sized: bool) -> str:
    found = re.fullmatch(r"([a-z])([0-9]{1,2})", move.lower())
    if not found:
        return ""
    column, row = ord(found[1]) - ord("a"), int(found[2])
    if column >= board.size or not 0 < row <= board.size:
        return f": off the {board.size}x{board.size} board" + " (--size sets another)" * (not sized)
    if board.piece_at(column, board.size - row):
        return ": the point is occupied"
    return ": the move before it was forbidden in renju"
