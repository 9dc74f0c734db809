"""What both ends of a protocol must agree on. An engine imports this before its handshake."""

import re
from typing import NamedTuple

from kibitz._core import Board

MAX_NODES, MAX_THREADS, MAX_HASH, MAX_LEVEL = 999_999_999, 256, 1 << 20, 5
MAX_DEPTH = 200


class Dialect(NamedTuple):
    """UCI and USI differ in little but these words."""

    game: str
    hello: str
    position: str


UCI = Dialect("chess", "uci", "fen")
USI = Dialect("shogi", "usi", "sfen")
DIALECTS = {each.game: each for each in (UCI, USI)}

GOMOCUP_RULES = {"freestyle": 0, "standard": 1, "renju": 4}
#: As a `time_left`.
GOMOCUP_NO_LIMIT = 2**31 - 1
_GOMOCUP_POINT = re.compile(r"\s*([0-9]{1,2})\s*,\s*([0-9]{1,2})\s*")


def from_gomocup(text: str, size: int) -> str | None:
    """ "9,6" is "j9" on 15x15. None if it is no point of the board."""
    if not (found := _GOMOCUP_POINT.fullmatch(text)) or max(map(int, found.groups())) >= size:
        return None
    return f"{chr(ord('a') + int(found[1]))}{size - int(found[2])}"


def to_gomocup(point: str, size: int) -> str:
    return f"{ord(point[0]) - ord('a')},{size - int(point[1:])}"


def moves_so_far(board: Board) -> list[str]:
    size = board.size if board.game not in DIALECTS else None
    return Board(board.game, board.start, board.rules, size).play_all(board.history)
