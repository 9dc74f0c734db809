"""Which moves a level considers, so that it plays on and wins a won game as people do.

An imitator has no plan: it shuffles into a repetition, or chases a bare king for ever.
"""

import numpy as np

from kibitz._core import Board
from kibitz.games import GAMES, placing
from kibitz.play.glance import Glance

#: In log-odds. People take a repetition only when the other moves leave them worse off than this.
_PLAYABLE = -0.4
_WON = 1.5
#: A repetition is noticed within so many plies.
_REMEMBERED = 40
#: With a won game, after so many plies without progress, a person of each rating calculates so
#: large a share of their moves.
_PATIENCE, _RATINGS, _SHARES = 10, (600, 1000, 1400, 1800, 2200), (0.25, 0.55, 0.75, 0.85, 0.95)
_NODES = 3000


def considered(
    glance: Glance, board: Board, rating: float, random: np.random.Generator
) -> list[int]:
    """Empty for all of them, as always where every move adds a stone."""
    if (game := GAMES[board.game]).moves_are_points:
        return []
    moves = _playing_on(glance, board)
    share = min(game.idle_plies(board) / _PATIENCE, 1) * np.interp(rating, _RATINGS, _SHARES)
    if random.random() < share and glance.best(board, moves).log_odds > _WON:
        return [glance.best(board, moves, _NODES).move]
    return moves


def _playing_on(glance: Glance, board: Board) -> list[int]:
    legal, seen = board.legal_moves(), _recent(board)
    fresh = [move for move in legal if placing(board.after(move)) not in seen]
    repeats = 0 < len(fresh) < len(legal)
    return fresh if repeats and glance.best(board, fresh).log_odds > _PLAYABLE else []


def _recent(board: Board) -> set[str]:
    board, seen = board.copy(), set()
    for _ in range(min(board.ply, _REMEMBERED)):
        board.undo()
        seen.add(placing(board))
    return seen
