"""What the shogi formats that Python reads have in common: fouls and endings."""

from collections.abc import Callable

from kibitz._core import Board, shogi_verdict
from kibitz.games import opponent
from kibitz.games.shogi_board import FoulError
from kibitz.records.items import Draft


class Replay:
    """A shogi game, move by move. A broken record raises ValueError."""

    def __init__(self, start: str | None) -> None:
        self.draft = Draft(Board("shogi", start))
        self.board = self.draft.board
        self.ended = False
        #: An illegal move loses the game if it is the last, and breaks the record if it is not.
        self.foul: str | None = None

    @property
    def is_running(self) -> bool:
        return not (self.ended or self.foul)

    def play(self, read_move: Callable[[Board], int]) -> None:
        if not self.is_running:
            raise ValueError(self.foul or "the moves go on after the ending")
        try:
            self.board.play(read_move(self.board))
        except FoulError as foul:
            self.foul = f"{foul} at ply {self.board.ply + 1}"
        except ValueError as cause:
            raise ValueError(f"{cause} at ply {self.board.ply + 1}") from cause

    def end(self, word: str) -> None:
        """`word` is one of CSA's."""
        self.draft.winner, self.draft.ending = shogi_verdict(word, self.board)
        self.ended = True

    def finish(self) -> Draft:
        if self.foul:
            self.draft.winner, self.draft.ending = opponent(self.board.turn), "foul"
        return self.draft
