"""Why a move is wrong, in one sentence."""

from typing import NamedTuple

from kibitz._core import Board
from kibitz.analysis.judge import Judge
from kibitz.analysis.tactics import Tactic, Theme, proven, tactic_of, unanswered
from kibitz.analysis.terms import term
from kibitz.analysis.verdicts import Verdict
from kibitz.games import notation, notations
from kibitz.language import Phrase, joined, phrase, phrase_in

#: The fewest plies of a line that are shown, if there are so many.
_LINE_PLIES = 6


class Reason(NamedTuple):
    sentence: Phrase
    theme: Theme | None
    #: Whether the theme is of the better line, and not of the refutation.
    is_missed: bool
    #: From the better move on, and from the opponent's answer on.
    better: list[int]
    refutation: list[int]


def reason_for(judge: Judge, board: Board, verdict: Verdict) -> Reason:
    verdict = Verdict(*(judge.continued(board, each) for each in verdict))
    move = verdict.actual.line[0]
    after = board.after(move)
    best, answer = proven(board, verdict.best), proven(after, verdict.actual.after())
    missed, allowed = tactic_of(board, best), tactic_of(after, answer, since=board)
    lines = _shown(best.line, missed), _shown(answer.line, allowed)
    if move not in board.legal_moves():
        sentence = phrase("The point is forbidden, so it loses.")
        return Reason(sentence, Theme.FORBIDDEN, False, *lines)
    if missed and best.wins and not (answer.wins and len(answer.line) < len(best.line)):
        allowed = None
    elif answer.wins and (ignored := unanswered(board, [move, *answer.line])):
        sentence = phrase_in(
            board.game, "It leaves a {threat} unanswered: {move} {deed}.",
            threat=term(board.game, str(ignored.theme)), move=notation(after, answer.line[0]),
            deed=ignored.deed,
        )  # fmt: skip
        return Reason(sentence, ignored.theme, False, *lines)
    # What the better line loses too is no reason, and nor is what the move played wins too.
    if allowed and not answer.wins and best.line:
        anyway = tactic_of(board.after(best.line[0]), best.after(), since=board)
        allowed = allowed if not anyway or allowed.gain > anyway.gain + 0.5 else None
    if missed and not best.wins:
        anyway = tactic_of(board, verdict.actual)
        missed = missed if not anyway or missed.gain > anyway.gain + 0.5 else None
    if allowed and not (missed and missed.gain > allowed.gain):
        sentence = phrase("It allows {line}, which {deed}.", **_told(after, answer.line, allowed))
        return Reason(sentence, allowed.theme, False, *lines)
    if missed:
        sentence = phrase("It misses {line}, which {deed}.", **_told(board, best.line, missed))
        return Reason(sentence, missed.theme, True, *lines)
    return Reason(_without_a_tactic(after, answer.line), None, False, *lines)


def _without_a_tactic(after: Board, answer: list[int]) -> Phrase:
    if outcome := after.outcome():
        ending = term(after.game, outcome.ending.replace("-", " "))
        return phrase("It ends the game by {ending}.", ending=ending)
    if reply := joined(notations(after, answer[:3])):
        return phrase("It leaves a worse position after {line}.", line=reply)
    return phrase("It leaves a worse position.")


def _shown(line: list[int], tactic: Tactic | None) -> list[int]:
    """At least until the point is made."""
    return line[: max(_LINE_PLIES, tactic.point if tactic else 0)]


def _told(board: Board, line: list[int], tactic: Tactic) -> dict[str, Phrase]:
    return {"line": joined(notations(board, line[: tactic.key])), "deed": tactic.deed}
