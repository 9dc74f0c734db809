import re

from kibitz._core import Board
from kibitz.games import japanese
from kibitz.games.description import Game, split_at_spaces

_BEFORE_SIDE_MARK = re.compile(f"(?=[{japanese.SIDE_MARKS}])")


def _parse_move(board: Board, text: str) -> int:
    return board.parse(text) if text.isascii() else japanese.parse(board, text)


def _split_moves(text: str) -> list[str]:
    return split_at_spaces(_BEFORE_SIDE_MARK.sub(" ", re.sub(r"同\s+", "同", text)))


SHOGI = Game(
    name="shogi",
    first="black",
    encoding=("shogi-tactics", 1),
    rules=("standard",),
    usual_rules="standard",
    augmentations=1,
    move_limit=512,
    parse_move=_parse_move,
    split_moves=_split_moves,
)
