"""Rows of stones, as a board shows them. Points are a column and a row, from the top left."""

from collections.abc import Iterator

from kibitz._core import Board
from kibitz.language import phrase

Point = tuple[int, int]

_DIRECTIONS, _A_ROW, _REACH = ((1, 0), (0, 1), (1, 1), (1, -1)), 5, 6


def winning_row(board: Board, last: Point) -> list[Point]:
    """The longest through the stone that was `last` played, if that made five."""
    if not (outcome := board.outcome()) or outcome.ending != "five":
        return []
    runs = (
        [line[at] for at in _run(stones)] for line, stones in _lines(board, last, _at(board, last))
    )
    return max(runs, key=lambda run: (len(run) == _A_ROW, len(run)))


def foul_at(board: Board, point: Point) -> str:
    """Why Black may not play on a forbidden point."""
    fours = set[tuple[Point, ...]]()
    for line, stones in _lines(board, point, "x"):
        if len(_run(stones)) > _A_ROW:
            return phrase("an overline")
        for gap in (at for at, each in enumerate(line) if at != _REACH and _at(board, each) == "."):
            if len(five := _run(stones | {gap})) == _A_ROW:
                fours.add(tuple(line[at] for at in five if at != gap))
    return phrase("a double four") if len(fours) > 1 else phrase("a double three")


def _at(board: Board, point: Point) -> str | None:
    is_inside = all(0 <= each < board.size for each in point)
    return (board.piece_at(*point) or ".").lower() if is_inside else None


def _lines(board: Board, point: Point, stone: str | None) -> Iterator[tuple[list[Point], set[int]]]:
    """The four through a point, each with the places of one side's stones and of that point."""
    for right, down in _DIRECTIONS:
        line = [(point[0] + n * right, point[1] + n * down) for n in range(-_REACH, _REACH + 1)]
        yield line, {_REACH, *(at for at, each in enumerate(line) if _at(board, each) == stone)}


def _run(stones: set[int]) -> range:
    first = last = _REACH
    while first - 1 in stones:
        first -= 1
    while last + 1 in stones:
        last += 1
    return range(first, last + 1)
