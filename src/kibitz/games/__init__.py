"""One description per game. Code outside this package asks a description, not a game's name."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from kibitz._core import Board, Outcome
from kibitz.errors import KibitzError
from kibitz.games.chess import CHESS
from kibitz.games.description import Game
from kibitz.games.gomoku import GOMOKU
from kibitz.games.shogi import SHOGI

__all__ = [
    "GAMES", "Game", "along", "forced_outcome", "game_named", "notations", "opponent", "placing",
]  # fmt: skip

GAMES = {game.name: game for game in (CHESS, SHOGI, GOMOKU)}


def game_named(name: str) -> Game:
    if name not in GAMES:
        raise KibitzError(f"There is no game called {name!r}. Choose from {', '.join(GAMES)}.")
    return GAMES[name]


def opponent(colour: str) -> str:
    return "white" if colour == "black" else "black"


def along(board: Board, line: Iterable[int]) -> list[Board]:
    """The board before each move, and after the last."""
    return list(accumulate(line, Board.after, initial=board))


def notations(board: Board, line: Sequence[int]) -> list[str]:
    return list(map(Board.notation, along(board, line), line))


def placing(board: Board) -> str:
    """Its position, less the fields that count moves."""
    return " ".join(each for each in board.position().split() if not each.isdigit())


def forced_outcome(board: Board) -> Outcome | None:
    """None while the game can go on, even if a player could claim a result."""
    outcome = board.outcome()
    return outcome if outcome and (outcome.automatic or not board.legal_moves()) else None
