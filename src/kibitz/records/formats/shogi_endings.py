"""Chooses the CSA ending word under which a shogi record's result is written."""

from kibitz._core import Board, shogi_verdict
from kibitz.records.record import Record
from kibitz.records.walking import Line

# Each winner's plainest word comes first: it is written when the record names no ending.
_WORDS = (
    "TORYO", "HIKIWAKE", "CHUDAN", "TSUMI", "TIME_UP", "SENNICHITE", "ILLEGAL_MOVE",
    "+ILLEGAL_ACTION", "-ILLEGAL_ACTION", "KACHI", "JISHOGI", "MAX_MOVES",
)  # fmt: skip


def ending_word(record: Line, board: Board) -> str | None:
    """`board` is the final position."""
    outcome = board.outcome()
    # The board shows a mate anyway, and some programs take no winner from TSUMI.
    if outcome and (outcome.winner, outcome.ending) == (record.winner, "checkmate"):
        return "TORYO"
    verdicts = {word: shogi_verdict(word, board) for word in _WORDS}
    exact = [word for word in _WORDS if verdicts[word] == (record.winner, record.ending)]
    same_winner = [word for word in _WORDS if record.winner and verdicts[word][0] == record.winner]
    return next(iter(exact + same_winner), None)


def says_it_all(word: str, record: Line, board: Board) -> bool:
    """Whether a reader gets the record's result from this word and the final position."""
    outcome, result = board.outcome(), (record.winner, record.ending)
    is_mate = outcome and result == (outcome.winner, outcome.ending) == (record.winner, "checkmate")
    # A plain win is written as a resignation, as programs do.
    is_plain = word == "TORYO" and (
        record.ending is None or (is_mate and isinstance(record, Record))
    )
    return bool(is_plain) or shogi_verdict(word, board) == result
