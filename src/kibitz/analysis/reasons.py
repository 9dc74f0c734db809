"""Why a move is wrong, in one sentence."""

from typing import NamedTuple

from kibitz._core import Board
from kibitz.analysis.critic import Critic
from kibitz.analysis.tactics import Tactic, Theme, proven, tactic_of, unanswered
from kibitz.analysis.verdicts import Verdict
from kibitz.games import notations

#: The fewest plies of a line that are shown, if there are so many.
_LINE_PLIES = 6


class Reason(NamedTuple):
    sentence: str
    theme: Theme | None
    #: Whether the theme is of the better line, and not of the refutation.
    is_missed: bool
    #: From the better move on, and from the opponent's answer on.
    better: list[int]
    refutation: list[int]


def reason_for(critic: Critic, board: Board, verdict: Verdict) -> Reason:
    verdict = Verdict(*(critic.continued(board, each) for each in verdict))
    move = verdict.actual.line[0]
    after = board.after(move)
    best, answer = proven(board, verdict.best), proven(after, verdict.actual.after())
    missed, allowed = tactic_of(board, best), tactic_of(after, answer, since=board)
    lines = _shown(best.line, missed), _shown(answer.line, allowed)
    if move not in board.legal_moves():
        return Reason("The point is forbidden, so it loses.", Theme.FORBIDDEN, False, *lines)
    if missed and best.wins and not (answer.wins and len(answer.line) < len(best.line)):
        allowed = None
    elif answer.wins and (ignored := unanswered(board, [move, *answer.line])):
        first = after.notation(answer.line[0])
        sentence = f"It leaves a {ignored.theme} unanswered: {first} {ignored.deed}."
        return Reason(sentence, ignored.theme, False, *lines)
    # What the better line loses too is no reason, and nor is what the move played wins too.
    if allowed and not answer.wins and best.line:
        anyway = tactic_of(board.after(best.line[0]), best.after(), since=board)
        allowed = allowed if not anyway or allowed.gain > anyway.gain + 0.5 else None
    if missed and not best.wins:
        anyway = tactic_of(board, verdict.actual)
        missed = missed if not anyway or missed.gain > anyway.gain + 0.5 else None
    if allowed and not (missed and missed.gain > allowed.gain):
        return Reason(_said("allows", after, answer.line, allowed), allowed.theme, False, *lines)
    if missed:
        return Reason(_said("misses", board, best.line, missed), missed.theme, True, *lines)
    if outcome := after.outcome():
        return Reason(
            f"It ends the game by {outcome.ending.replace('-', ' ')}.", None, False, *lines
        )
    reply = " ".join(notations(after, answer.line[:3]))
    sentence = (
        f"It leaves a worse position after {reply}." if reply else "It leaves a worse position."
    )
    return Reason(sentence, None, False, *lines)


def _shown(line: list[int], tactic: Tactic | None) -> list[int]:
    """At least until the point is made."""
    return line[: max(_LINE_PLIES, tactic.point if tactic else 0)]


def _said(verb: str, board: Board, line: list[int], tactic: Tactic) -> str:
    return f"It {verb} {' '.join(notations(board, line[: tactic.key]))}, which {tactic.deed}."
