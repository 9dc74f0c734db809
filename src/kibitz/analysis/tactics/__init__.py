"""What a line of play achieves, worked out from the board."""

from collections.abc import Sequence

from kibitz._core import Board
from kibitz.analysis.judge import Opinion
from kibitz.analysis.tactics import fives, mates
from kibitz.analysis.tactics.material import winning_of
from kibitz.analysis.tactics.tactic import Tactic, Theme
from kibitz.games import GAMES

__all__ = ["Tactic", "Theme", "proven", "tactic_of", "unanswered"]

proven = mates.proven


def tactic_of(board: Board, opinion: Opinion, since: Board | None = None) -> Tactic | None:
    """For the side to move. Material counts `since` the board before the last move, if given."""
    game = GAMES[board.game]
    if opinion.wins and opinion.line:
        if "five" in game.endings:
            return fives.win_of(board, opinion)
        return mates.mate_of(board, opinion) if "checkmate" in game.endings else None
    return winning_of(board, opinion.line, since) if game.pieces and opinion.line else None


def unanswered(board: Board, line: Sequence[int]) -> Tactic | None:
    """If the first move ignores a threat that the others carry out, to the end of the game."""
    if "five" in (endings := GAMES[board.game].endings):
        return fives.unanswered(board, line)
    return mates.unanswered(board, line) if "checkmate" in endings else None
