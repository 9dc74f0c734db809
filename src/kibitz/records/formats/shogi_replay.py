"""What the shogi formats that Python reads have in common: fouls, endings and comments."""

from collections.abc import Callable

from kibitz._core import Board, shogi_remark, shogi_verdict
from kibitz.games import opponent
from kibitz.games.shogi_board import FoulError, IllegalMoveError, Square
from kibitz.records.items import Draft


class Replay:
    """A shogi game or variation, move by move. A broken one raises ValueError."""

    def __init__(self, draft: Draft, *, whole: bool = True) -> None:
        #: If not, only the scores in comments are wanted.
        self._whole = whole
        self.draft = draft
        self.board = draft.board
        self.ended = False
        #: An illegal move is left out if it is the last, and breaks the record if it is not.
        self.illegal: str | None = None
        #: That move, and the capture of the king that it may allow.
        self.left_out = 0
        self._foul: FoulError | None = None
        self._prose: list[str] = []
        self._scored_ply = 0

    @classmethod
    def from_start(cls, start: str | None, *, whole: bool = True) -> "Replay":
        return cls(Draft(Board("shogi", start)), whole=whole)

    @property
    def is_running(self) -> bool:
        return not (self.ended or self.illegal)

    @property
    def is_at_a_move(self) -> bool:
        return self.is_running and self.board.ply > self.draft.fork

    def play(self, read_move: Callable[[Board], int]) -> None:
        if self.ended or self.illegal:
            raise ValueError(self.illegal or "the moves go on after the ending")
        if self._prose:
            self._close_comment()
        try:
            self.board.play(read_move(self.board))
        except ValueError as cause:
            reason = f"{cause} at ply {self.board.ply + 1}"
            self._foul = cause if isinstance(cause, FoulError) else None
            if not (self._foul or (isinstance(cause, IllegalMoveError) and self.board.ply)):
                raise ValueError(reason) from cause
            self.illegal, self.left_out = reason, 1

    def takes_king(self, destination: Square | None) -> bool:
        """Lets the answer to a foul pass if it does. None is where the foul itself arrived."""
        if not self._foul or self.ended or self.left_out > 1:
            return False
        self.left_out += (destination or self._foul.destination) == self._foul.king
        return self.left_out > 1

    def end(self, word: str) -> None:
        """`word` is one of CSA's."""
        self.stop()
        self.draft.winner, self.draft.ending = shogi_verdict(word, self.board, bool(self.illegal))

    def stop(self) -> None:
        """Comments from here on are on the ending."""
        self._close_comment()
        self.ended = True

    def comment(self, line: str) -> None:
        """One line of a comment, which may be a mark or an engine's."""
        if not self._whole and self._scored_ply == self.board.ply:
            return
        if not self.is_at_a_move:
            self._prose.append(line)
        elif remark := shogi_remark(line):
            score, mark = remark
            # Of several engines or candidate moves, the first counts.
            if score is not None and self._scored_ply != self.board.ply:
                self._scored_ply = self.board.ply
                self.draft.note(self.draft.evals, score)
            if mark:
                self.draft.mark(mark)
        else:
            # Writers put a space before prose that would pass for a remark.
            self._prose.append(line[1:] if line[:1] == " " and shogi_remark(line[1:]) else line)

    def bookmark(self, line: str) -> None:
        """Only moves have marks, so at the start or the ending it is a line of the comment."""
        if self.is_at_a_move:
            self.draft.mark(f"kif:{line}")
        else:
            self._prose.append(line)

    def _close_comment(self) -> None:
        text, self._prose = "\n".join(self._prose), []
        (self.draft.comment if self.is_running else self.draft.comment_on_ending)(text)

    def finish(self, line: int | None = None) -> Draft:
        """`line` is where an illegal move stands in the file."""
        self._close_comment()
        if self._foul:
            self.draft.winner, self.draft.ending = opponent(self.board.turn), "foul"
        if self.illegal:
            what = "a variation's last move" if self.draft.depth else "the last move"
            self.draft.losses.append((line, f"{what} was left out: {self.illegal}"))
        return self.draft

    def cut_short(self, cause: ValueError, line: int | None = None) -> Draft:
        """For a broken variation, which keeps its legal moves."""
        self._close_comment()
        self.draft.losses.append((line, f"a variation was cut short: {cause}"))
        return self.draft
