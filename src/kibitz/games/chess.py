import numpy as np

from kibitz.games.description import Game
from kibitz.games.layout import ROWS, Layout, Numbers, Squares
from kibitz.games.searching import Level, Tuning


def _squares(codes: Numbers, size: int) -> tuple[Squares, Squares]:
    origins, destinations = (Squares(7 - at // 8 % 8, at % 8) for at in (codes, codes // 64))
    return origins, destinations


def _kinds(codes: Numbers, directions: Numbers) -> Numbers:
    """16 directions, then the three forward ones for a promotion to knight, bishop and rook."""
    promotions = codes // 4096 % 4
    return np.where(promotions > 0, 13 + 3 * promotions + directions, directions)


CHESS = Game(
    name="chess",
    first="white",
    layout=Layout(tuple(range(6)), flips=(ROWS,), move_kinds=25, squares=_squares, kinds=_kinds),
    rules=("standard", "chess960"),
    usual_rules="standard",
    augmentations=1,
    move_limit=600,
    score_scale=270,
    format="pgn",
    phase_ends=(20, 60),
    tuning=Tuning(material=0.15),
    levels=(
        Level(600, nodes=1, temperature=1.4, care=0, effort=0),
        Level(1000, nodes=1, temperature=1, care=0, effort=0),
        Level(1400, nodes=1, temperature=0.68, care=0, effort=0),
        Level(1800, nodes=12, temperature=0.6, care=8, effort=5),
        Level(2200, nodes=50, temperature=0.6, care=28, effort=30),
    ),
    has_fide_ratings=True,
    pairs_moves=True,
    idle_plies=lambda board: int(board.position().split()[4]),
)
