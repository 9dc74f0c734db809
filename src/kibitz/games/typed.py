"""A move that someone makes at a board, which must be legal."""

from kibitz._core import Board
from kibitz.errors import KibitzError
from kibitz.games import GAMES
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
        if game.refusal:
            raise KibitzError(game.refusal(board, move, text))
    raise KibitzError(phrase("{move} is no legal move here.", move=text))
