"""One move of a review: its verdict, the better move, and the reason for any label or praise."""

from dataclasses import dataclass, field, replace

from kibitz._core import Board
from kibitz.analysis.explaining.arrows import Arrow
from kibitz.analysis.explaining.lines import numbered, threat_marks
from kibitz.analysis.explaining.reasons import Reason
from kibitz.analysis.explaining.tactics import while_sensible
from kibitz.analysis.judging.judge import Judge, SearchEffort
from kibitz.analysis.judging.verdicts import LABELS, MoveVerdict
from kibitz.games import GAMES, notation, notations, opponent
from kibitz.language import Phrase, phrase

_MAX_LINE_PLIES = 6
#: A praised move keeps at least this expected score.
_MIN_PRAISED_SCORE = 0.35
#: A praised move is better than every other by at least this much.
_MIN_PRAISED_MARGIN = 0.15


@dataclass(frozen=True)
class ReviewedMove:
    """One move of a review, with its verdict, the better move and the reason.

    The *judge* is the model or engine that scored the positions. A move is *labelled* if it is an
    inaccuracy, a mistake or a blunder.
    """

    #: The move's place in the game, counted from 1.
    ply: int
    #: The side that played the move, "black" or "white".
    colour: str
    #: The move as engines write it, such as "g1f3".
    move: str
    #: The move as people write it, such as "Nf3".
    notation: str
    #: The chance that the players in `whose` would play the move, or None if the model predicts no
    #: moves.
    probability: float | None
    #: The move that the judge prefers, as engines write it.
    best: str
    #: The judge's move as people write it.
    best_notation: str
    #: The chance that the players in `whose` would play the judge's move.
    best_probability: float | None
    #: The moves that the judge expects, beginning with `best`, as engines write them.
    line: list[str]
    #: The same moves as people write them.
    line_notation: list[str]
    #: The mover's expected score before the move, from 0 to 1.
    score: float
    #: The change in the mover's expected score across the move. A loss is negative.
    credit: float
    #: "inaccuracy", "mistake" or "blunder", for a loss of at least 0.05, 0.1 or 0.2. It is None for
    #: any other move.
    label: str | None
    #: The move's number on a score sheet, which counts on from the start's FEN or SFEN.
    number: int = 0
    #: The people whom the two probabilities describe, such as "players rated 1500 online".
    whose: str | None = None
    #: The number of plies after this move until a proven end of the game, or None. `score` plus
    #: `credit` says who wins.
    mate: int | None = None
    #: The opponent's best answer to a labelled move and what follows, as engines write them.
    refutation: list[str] = field(default_factory=list)
    #: The same moves as people write them.
    refutation_notation: list[str] = field(default_factory=list)
    #: One to three sentences that explain a labelled or praised move.
    reason: str | None = None
    #: The reason's theme, such as "fork" or "passed pawn", if one is certain.
    theme: str | None = None
    #: Whether the mover missed a chance to use the `theme`. Otherwise they allowed the opponent to
    #: use it.
    is_missed: bool = False
    #: Whether the move was the only good one, and few players would find it.
    is_praised: bool = False
    #: Whether strong players regularly choose the move. It then has no label, unless it really
    #: loses.
    is_book: bool = False
    #: Whether an opening rule, such as swap2, governed the stone. It then has no label or credit.
    is_opening_stone: bool = False
    #: For an opening stone: the colour that its placer went on to play, if the record says.
    placed_by: str | None = None
    #: The squares or points that the reason is about, on the board before the move.
    squares: list[str] = field(default_factory=list)
    #: The arrows that show the reason, on the board before the move.
    arrows: list[Arrow] = field(default_factory=list)
    #: The move that the opponent was already threatening, if the reason is that it was ignored.
    threat: str | None = None
    #: In gomoku: what each stone of `line` makes, which is "five", "four", "three" or None.
    line_marks: list[str | None] = field(default_factory=list)
    #: In gomoku: the same for each stone of `refutation`.
    refutation_marks: list[str | None] = field(default_factory=list)

    @property
    def is_mistake(self) -> bool:
        """Return whether the move is a mistake or a blunder."""
        return bool(self.label) and -self.credit >= LABELS["mistake"]

    def numbered_move(self, game: str) -> Phrase:
        """Write the move with its number, as in "12... Nf6"."""
        return numbered(game, self.number, self.colour, [self.notation])

    def numbered_line(self, game: str) -> Phrase:
        """Write the judge's line with move numbers, and in gomoku with its fours and threes."""
        return numbered(game, self.number, self.colour, self.line_notation, self.line_marks)

    def numbered_refutation(self, game: str) -> Phrase:
        """Write the refutation as `numbered_line` writes the judge's line."""
        shares_number = GAMES[game].pairs_moves and self.colour == GAMES[game].first
        number, colour = self.number + (not shares_number), opponent(self.colour)
        return numbered(game, number, colour, self.refutation_notation, self.refutation_marks)


def reviewed_move(
    board: Board, verdict: MoveVerdict, likely: dict[int, float], whose: str | None
) -> ReviewedMove:
    """Return the review of the verdict's move, which has no reason yet."""
    best, actual, is_book = verdict
    played = actual.line[0]
    line = while_sensible(board, best.line)[:_MAX_LINE_PLIES] or [played]
    return ReviewedMove(
        ply=board.ply + 1,
        colour=board.turn,
        move=board.text(played),
        notation=notation(board, played),
        probability=likely.get(played, 0) if likely else None,
        best=board.text(line[0]),
        best_notation=notation(board, line[0]),
        best_probability=likely.get(line[0], 0) if likely else None,
        line=board.copy().play_all(line),
        line_notation=notations(board, line),
        score=best.score,
        credit=actual.score - best.score,
        label=verdict.label,
        number=GAMES[board.game].move_number(board),
        whose=whose,
        mate=None if actual.mate is None else actual.mate - 1,
        is_book=is_book,
        line_marks=threat_marks(board, line),
    )


def explained(move: ReviewedMove, board: Board, reason: Reason) -> ReviewedMove:
    """Return a copy of the move that has the reason and the reason's lines."""
    after = board.after(board.parse(move.move))
    return replace(
        move,
        line=board.copy().play_all(reason.better),
        line_notation=notations(board, reason.better),
        refutation=after.copy().play_all(reason.refutation),
        refutation_notation=notations(after, reason.refutation),
        reason=reason.sentence,
        theme=reason.theme and reason.theme.value,
        is_missed=reason.is_missed,
        squares=reason.squares,
        arrows=reason.arrows,
        threat=reason.threat,
        line_marks=threat_marks(board, reason.better),
        refutation_marks=threat_marks(after, reason.refutation),
    )


def praised(move: ReviewedMove, board: Board, verdict: MoveVerdict, judge: Judge) -> ReviewedMove:
    """Return the move with praise if deeper searches confirm that it is the only good one."""
    played, score = verdict.actual.line[0], verdict.actual.score
    others = [each for each in board.legal_moves() if each != played]
    if score < _MIN_PRAISED_SCORE or not others:
        return move
    for effort in (SearchEffort.BRIEF, SearchEffort.DEEP):
        second = judge.opinion(board, effort, others)
        if second.line[:1] in ([], [played]) or score - second.score < _MIN_PRAISED_MARGIN:
            return move
    if (
        1 - judge.opinion(board.after(played), SearchEffort.DEEP).score - second.score
        < _MIN_PRAISED_MARGIN
    ):
        return move
    reason = phrase(
        "The next best, {move}, keeps only {score}.",
        move=notation(board, second.line[0]),
        score=f"{second.score:.0%}",
    )
    return replace(move, is_praised=True, reason=reason)
