"""The `Exercise` class, which is one position to solve, wherever it came from."""

from dataclasses import dataclass, field, replace
from typing import Literal

from kibitz._core import Board
from kibitz.analysis.review.move import ReviewedMove
from kibitz.records.record import Record, boards_of

Kind = Literal["improve", "punish", "puzzle"]
#: From this expected score, the solver's goal is to win and not just to save the game.
MIN_WON_SCORE = 0.65


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """One position to solve: a mistake to improve on or to punish, or a puzzle from a record."""

    #: "improve" asks for a better move than `mistake`, and "punish" asks for the answer to it.
    #: "puzzle" asks for a tactic or a forced win that was mined from a record.
    kind: Kind
    #: The game up to the position to solve. Its last move is the opponent's.
    question: Record
    #: The solver's colour.
    colour: str
    #: The solver's expected score after the best move, from 0 to 1.
    score: float
    #: The best move and what follows, as engines write them.
    line: list[str]
    #: The same moves as people write them.
    line_notation: list[str]
    #: Whether `line` is the only solution, so that the solver must find each of their moves in it.
    #: Otherwise any good first move solves the exercise.
    is_strict: bool = False
    #: The theme, such as "fork", if one is certain.
    theme: str | None = None
    #: For a puzzle that ends in mate: the N of "mate in N", in moves for chess and plies for shogi.
    mate_in: int | None = None
    #: The explanation to show afterwards.
    reason: str | None = None
    #: The reviewed mistake that the exercise was made from, if there is one.
    mistake: ReviewedMove | None = None
    #: The chance that the players in `whose` would find the whole solution in a game, if it is
    #: known.
    chance: float | None = None
    #: The players whom `chance` describes, such as "players rated 1500 online".
    whose: str | None = None
    #: "easy", "medium" or "hard". A player's own exercise has a difficulty only if it is strict.
    difficulty: str | None = None
    #: In a player's report: the numbers of the games in which the mistake was made. The latest game
    #: is number 1.
    games: list[int] = field(default_factory=list)
    #: In a player's report: the player's opponent in the first of those games.
    opponent: str | None = None

    @property
    def board(self) -> Board:
        """Return the board to solve, whose `position()` is its FEN, SFEN or rows of stones."""
        return boards_of(self.question)[-1]

    @property
    def codes(self) -> list[int]:
        """Return `line` as the core's codes."""
        board = self.board
        for move in self.line:
            board.play(board.parse(move))
        return board.history[len(self.question.moves) :]

    @property
    def goal(self) -> str:
        """Return "win" if the best move leaves the solver winning, and otherwise "save"."""
        return "win" if self.score >= MIN_WON_SCORE else "save"

    @property
    def is_forced_win(self) -> bool:
        """Return whether the exercise is strict, and its solution is proven to win the game."""
        return self.is_strict and self.score == 1

    def is_the_mistake(self, move: int) -> bool:
        """Return whether the move is the one that the exercise asks the solver to improve on."""
        is_own = self.mistake is not None and self.kind == "improve"
        return is_own and self.board.text(move) == (self.mistake and self.mistake.move)


def question_from(record: Record, plies: int) -> Record:
    """Return the first `plies` moves of a game, with nothing that could give an answer away."""
    kept = ("game", "start", "size", "rules", "players", "ratings", "date", "event", "site")
    bare = Record(moves=[], **{name: getattr(record, name) for name in kept})
    return replace(bare, moves=record.moves[:plies])


def improving(record: Record, mistake: ReviewedMove) -> Exercise:
    """Return the exercise that asks for a better move than this `mistake` in the game."""
    return Exercise(
        kind="improve",
        question=question_from(record, mistake.ply - 1),
        colour=mistake.colour,
        score=mistake.score,
        line=mistake.line,
        line_notation=mistake.line_notation,
        theme=mistake.theme,
        reason=mistake.reason,
        mistake=mistake,
    )
