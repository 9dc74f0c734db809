"""A move that someone makes at a board, which must be legal."""

from kibitz._core import Board
from kibitz.errors import KibitzError
from kibitz.games import GAMES
from kibitz.games.gomoku import point_of
from kibitz.games.rows import foul_at
from kibitz.language import phrase


def legal_move(board: Board, text: str) -> int:
    """In any notation."""
    game = GAMES[board.game]
    try:
        move = game.parse_move(board, text)
    except ValueError as cause:
        if str(cause).startswith("ambiguous"):
            raise KibitzError(phrase("{move} could be more than one move.", move=text)) from cause
    else:
        if move in board.legal_moves():
            return move
        if game.moves_are_points:
            column, row = point_of(move)
            foul = foul_at(board, (column, board.size - 1 - row))
            raise KibitzError(
                phrase("{move} is forbidden to Black: it makes {foul}.", move=text, foul=foul)
            )
    raise KibitzError(phrase("{move} is no legal move here.", move=text))
