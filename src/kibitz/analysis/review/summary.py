"""How well one side played in a game. It is all worked out from the reviewed moves."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from kibitz.analysis.review.accuracy import accuracy
from kibitz.analysis.review.move import ReviewedMove
from kibitz.analysis.review.timing import MoveTime


@dataclass(frozen=True)
class SideSummary:
    """The figures that sum up one side's play in one game."""

    #: The number of moves that the side chose. Gomoku's opening stones do not count.
    moves: int
    #: How little expected score the side's moves lost, from 0 to 100, by Lichess's method. It is
    #: None if the side chose no move.
    accuracy: float | None
    #: The share of the moves that were the judge's own choice, from 0 to 1, or None with no moves.
    best_share: float | None
    #: The number of moves labelled "inaccuracy".
    inaccuracies: int
    #: The number of moves labelled "mistake".
    mistakes: int
    #: The number of moves labelled "blunder".
    blunders: int
    #: The plies of the mistakes and blunders that were played in a hurry. It is None if the record
    #: has no clocks.
    hurried: list[int] | None


def side_summary(
    moves: Sequence[ReviewedMove], times: Sequence[MoveTime], colour: str
) -> SideSummary:
    """Sum up one side's play, given the game's reviewed `moves` and its `move_times`."""
    own = [each for each in moves if each.colour == colour and not each.is_opening_stone]
    labels = Counter(each.label for each in own)
    mistakes = (each.ply for each in own if each.is_mistake)
    return SideSummary(
        moves=len(own),
        accuracy=accuracy(moves, colour),
        best_share=sum(each.move == each.best for each in own) / len(own) if own else None,
        inaccuracies=labels["inaccuracy"],
        mistakes=labels["mistake"],
        blunders=labels["blunder"],
        hurried=[ply for ply in mistakes if times[ply - 1].hurry] if times else None,
    )
