"""What both ends of UCI and USI must agree on. An engine imports this before its handshake."""

from typing import NamedTuple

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
