"""What a line of play achieves, worked out from the board."""

from collections.abc import Sequence

from kibitz._core import Board
from kibitz.analysis.critic import Opinion
from kibitz.analysis.tactics import fives, mates
from kibitz.analysis.tactics.material import winning_of
from kibitz.analysis.tactics.tactic import Tactic, Theme
from kibitz.games import GAMES

__all__ = ["Tactic", "Theme", "proven", "tactic_of", "unanswered"]

proven = mates.proven


def tactic_of(board: Board, opinion: Opinion, since: Board | None = None) -> Tactic | None:
    """For the side to move. Material counts `since` the board before the last move, if given."""
    has_pieces = bool(GAMES[board.game].pieces)
    if opinion.wins and opinion.line:
        return (mates.mate_of if has_pieces else fives.win_of)(board, opinion)
    return winning_of(board, opinion.line, since) if has_pieces and opinion.line else None


def unanswered(board: Board, line: Sequence[int]) -> Tactic | None:
    """If the first move ignores a threat that the others carry out, to the end of the game."""
    return (mates.unanswered if GAMES[board.game].pieces else fives.unanswered)(board, line)
