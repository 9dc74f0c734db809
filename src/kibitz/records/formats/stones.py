"""What the gomoku formats have in common."""

import re
from collections.abc import Sequence

from kibitz._core import Board
from kibitz.records.items import Assumptions, Draft

PASSES = ("--", "pass")
_RULE_WORDS = {
    "renju": "renju|连珠|連珠|rif|yamaguchi|soosyrv|taraguchi|tarannikov|sakata|jonsson|^[24]$",
    "freestyle": "free|fastgame|无禁|無禁|^0$",
    "standard": "standard|exact|^1$",
}


def rules_in(text: str) -> str | None:
    """From a league's name, a rule's name, or Gomocup's number for it."""
    text = text.strip().lower()
    return next((rules for rules, words in _RULE_WORDS.items() if re.search(words, text)), None)


def rules_named(text: str) -> str | None:
    """The same, but the name of a kindred game is a ValueError."""
    if re.search("(?i)caro|connect ?6|pente", text):
        raise ValueError(f"the game {text.strip().lower()[:40]!r} is not gomoku")
    return rules_in(text)


def point(column: int, row: int) -> str:
    """Column 0, row 0 is a1."""
    return f"{chr(ord('a') + column)}{row + 1}"


def is_on_board(move: str, size: int) -> bool:
    return ord(move[0].lower()) - ord("a") < size and 0 < int(move[1:]) <= size


def replay(
    moves: Sequence[str], rules: str | None, size: int | None, assumed: Assumptions
) -> Draft:
    draft = Draft(Board("gomoku", None, rules or assumed.rules_for("gomoku"), size or assumed.size))
    board = draft.board
    try:
        for move in moves:
            board.play(board.parse(move))
    except ValueError:
        # Only a faulty move takes the slower way, which words the fault.
        is_last = board.ply + 1 == len(moves)
        play(draft, moves[board.ply], is_last=is_last, sized=bool(size or assumed.size))
    return draft


def play(
    draft: Draft, move: str, *, is_last: bool, in_turn: bool = True, sized: bool = True
) -> bool:
    """False if the line ends short of this move, which is then among the draft's losses.

    An illegal move that is not the last, or an unreadable one, is a ValueError.
    """
    board = draft.board
    if move.lower() in PASSES:
        # The colours would no longer alternate.
        lost = "the last move was" if is_last else "the moves from there on were"
        draft.losses.append((None, f"a pass at ply {board.ply + 1}: {lost} left out"))
        return False
    try:
        if not in_turn:
            raise ValueError("the wrong colour moves")
        board.play(board.parse(move))
    except ValueError as cause:
        fault = f"{cause} at ply {board.ply + 1}"
        if not re.fullmatch(r"[a-zA-Z][0-9]{1,2}", move):
            raise ValueError(fault) from cause
        if not is_on_board(move, board.size):
            fault += f": off the {board.size}x{board.size} board"
            if not sized:
                raise ValueError(f"{fault} (--size sets another)") from cause
        elif board.piece_at(ord(move[0].lower()) - ord("a"), board.size - int(move[1:])):
            fault += ": the point is occupied"
        elif in_turn:
            fault += ": the move before it was forbidden in renju"
        if not (is_last and board.ply):
            raise ValueError(fault) from cause
        draft.losses.append((None, f"the last move was left out: {fault}"))
        return False
    return True
