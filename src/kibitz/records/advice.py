"""A teacher's word on the position before each move: as records spell it, and as tables hold it."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, TypedDict

import pyarrow as pa

from kibitz._core import Board

#: The event of a game whose moves are the teacher's own, and so are nobody's to imitate.
SELF_PLAY = "kibitz self-play"
#: In log-odds of the expected score. A move so much worse than another gets 1/e of its share.
SOFTNESS = 0.1
COLUMN = pa.list_(
    pa.struct(
        {"score": pa.float32(), "moves": pa.list_(pa.uint16()), "shares": pa.list_(pa.float32())}
    )
)
_NONE = {"score": math.nan, "moves": [], "shares": []}


class Advice(TypedDict):
    #: Centipawns, for the mover.
    score: float | None
    #: The best moves, and each one's share of the teacher's favour.
    moves: dict[str, float]


def packed(ended: Board, start: Board, advice: Sequence[Advice | None]) -> list[dict[str, Any]]:
    """Anything amiss is a ValueError."""
    if len(advice) != ended.ply:
        raise ValueError("'advice' must have an entry for each move")
    found = []
    for board, each in zip(_before_each(start, ended.history), advice, strict=True):
        if not each:
            found.append(_NONE)
            continue
        shares = list(each["moves"].values())
        if not all(0 < share <= 1 for share in shares):
            raise ValueError(f"a share in 'advice' must be over 0, up to 1, at ply {board.ply + 1}")
        try:
            moves = list(map(board.parse, each["moves"]))
        except ValueError as cause:
            raise ValueError(f"{cause} in 'advice' at ply {board.ply + 1}") from cause
        score = math.nan if each["score"] is None else each["score"]
        found.append({"score": score, "moves": moves, "shares": shares})
    return found


def unpacked(start: Board, moves: list[int], entries: list[dict[str, Any]]) -> list[Advice | None]:
    found: list[Advice | None] = []
    for board, each in zip(_before_each(start, moves), entries, strict=True):
        shares = zip(map(board.text, each["moves"]), map(rounded, each["shares"]), strict=True)
        advice = Advice(score=rounded(each["score"]), moves={m: s for m, s in shares if s})
        found.append(advice if advice["moves"] or advice["score"] is not None else None)
    return found


def rounded(value: float) -> float | None:
    """Undoes the noise that 32 bits leave in a decimal."""
    if not math.isfinite(value):
        return None
    return int(value) if value.is_integer() else float(f"{value:.7g}")


def _before_each(start: Board, moves: list[int]) -> Iterator[Board]:
    board = start.copy()
    for move in moves:
        yield board
        board.play(move)
