import re

from kibitz.games.description import Game, split_at_spaces

_JOINED_POINTS = re.compile(r"(?<=\d)(?=[A-Za-z]\d)")


def _split_points(text: str) -> list[str]:
    return split_at_spaces(_JOINED_POINTS.sub(" ", text))


def point_code(column: int, row: int) -> int:
    """Column 0, row 0 is a1, the bottom left."""
    return column + 32 * row


def point_of(code: int) -> tuple[int, int]:
    return code % 32, code // 32


GOMOKU = Game(
    name="gomoku",
    first="black",
    encoding=("gomoku-lines", 1),
    rules=("freestyle", "standard", "renju"),
    usual_rules=None,
    augmentations=8,
    move_limit=22 * 22,
    places_stones=True,
    split_moves=_split_points,
)
