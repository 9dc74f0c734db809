"""A review as comments, scores and variations in the game's own record.

Every program keeps the text of comments, so that is where kibitz signs what is its own. A later
review takes away exactly that, and whatever else is there is the owner's.
"""

import re
from dataclasses import replace
from itertools import groupby, islice, zip_longest

from kibitz._core import MATE
from kibitz.analysis.review import Review, ReviewedMove
from kibitz.analysis.verdicts import LABELS
from kibitz.games import GAMES, Game
from kibitz.records.record import Record
from kibitz.records.tree import Variation

_SIGN = "[kibitz]"
#: On the last move, so that it shows if the owner has played on.
_BETTER_END, _REFUTATION_END = (
    f"{_SIGN} End of the {line}." for line in ("better line", "refutation")
)


def _pattern(text: str) -> re.Pattern[str]:
    """Programs wrap and join the lines of a comment as they like."""
    return re.compile(text.replace(" ", r"\s+"))


_SIGNED = re.escape(_SIGN)
# The first release did not sign its verdicts, and ended them "At this level".
_VERDICT = _pattern(
    rf"(?P<sign>{_SIGNED} )?(?:{'|'.join(map(str.title, LABELS))}): from \d+% to \d+%\."
    r"(?: A turning point\.)?(?: Why: [^.]{1,300}\.)?(?: Better: [^.]{1,400}\.)?"
    r"(?: At this level \d+% of players find it\.| Chance of finding it: \d+%, for [^.]{1,200}\.)?"
    rf"|{_SIGNED} The only good move: [^.]{{1,100}}\."
    r" Chance of finding it: \d+%, for [^.]{1,200}\."
)
_LINE_ENDS = _pattern(rf"{_SIGNED} End of the (?:better line|refutation)\.")
_RUN = r"\d{1,6}(?:-\d{1,6})?"
_SCORES = _pattern(rf"{_SIGNED} Scores added at plies ({_RUN}(?:, {_RUN})*)\.")


def annotated(review: Review) -> Record:
    """Everything of the owner's stays, scores included. An earlier review is replaced."""
    record = unreviewed(review.record)
    game, turns = GAMES[record.game], {each.ply for each in review.turning_points}
    evals, comments, scored = [], [], []
    own = zip_longest(review.moves, record.comments, record.evals)
    for move, comment, score in islice(own, len(review.moves)):
        if score is None and (score := _score(game, move)) is not None:
            scored.append(move.ply)
        evals.append(score)
        comments.append(_joined(comment, _verdict(move, move.ply in turns)))
    lines = [line for each in review.lessons for line in _variations(record, review, each)]
    credit = f"{_SIGN} Scores added at plies {_runs(scored)}." if scored else None
    return replace(
        record,
        evals=evals,
        comments=comments,
        intro=_joined(record.intro, credit),
        variations=sorted([*record.variations, *lines], key=lambda each: each.ply),
    )


def unreviewed(record: Record) -> Record:
    """As it was before kibitz reviewed it."""
    scored = _scored_plies(record)
    evals = [None if ply in scored else each for ply, each in enumerate(record.evals, 1)]
    return replace(
        record,
        evals=evals if any(each is not None for each in evals) else [],
        comments=_all_without(_VERDICT, record.comments),
        intro=_without(_SCORES, record.intro),
        variations=[
            replace(each, comments=_all_without(_LINE_ENDS, each.comments))
            for each in record.variations
            if not _is_untouched(each)
        ],
    )


def _verdict(move: ReviewedMove, is_turning_point: bool) -> str | None:
    why, share = move.reason and move.reason[0].lower() + move.reason[1:], move.best_probability
    chance = "" if share is None else f" Chance of finding it: {share:.0%}, for {move.whose}."
    if move.is_praised:
        return f"{_SIGN} The only good move: {why}{chance}"
    if not move.label:
        return None
    after = move.score + move.credit
    note = f"{_SIGN} {move.label.title()}: from {move.score:.0%} to {after:z.0%}."
    note += " A turning point." * is_turning_point + (f" Why: {why}" if why else "")
    return f"{note} Better: {' '.join(move.line_notation)}.{chance}"


def _score(game: Game, move: ReviewedMove) -> float | None:
    """For the first player. A game that is over has none."""
    value = (2 * (move.score + move.credit) - 1) * (1 if move.colour == game.first else -1)
    if move.mate is None:
        return game.centipawns(value)
    length = (move.mate + 1) // 2 if game.pairs_moves else move.mate
    return round(MATE - length) * (1 if value > 0 else -1) if length else None


def _variations(record: Record, review: Review, move: ReviewedMove) -> list[Variation]:
    """The better line and the refutation, unless the record has them already."""
    lines = [(move.ply, move.line, _BETTER_END)]
    if move.ply == len(record.moves):
        lines.append((move.ply, move.refutation and [move.move, *move.refutation], _REFUTATION_END))
    # Otherwise the game, or the next move's better line, may show the answer.
    elif not (answer := review.moves[move.ply]).label and [answer.move] != move.refutation[:1]:
        lines.append((move.ply + 1, move.refutation, _REFUTATION_END))
    return [
        Variation(ply=ply, moves=moves, comments=[*[None] * (len(moves) - 1), end])
        for ply, moves, end in lines
        if moves and not _has_line(record, ply, moves)
    ]


def _has_line(record: Record, ply: int, moves: list[str]) -> bool:
    return any(each.ply == ply and each.moves[: len(moves)] == moves for each in record.variations)


def _is_untouched(line: Variation) -> bool:
    """Whether it is kibitz's, as it was written. One that the owner has worked on is theirs."""
    last = line.comments[-1] if len(line.comments) == len(line.moves) > 0 else None
    theirs = [line.intro, line.outro, line.variations, *line.marks, *line.comments[:-1]]
    is_scored = any(each is not None for each in line.evals)
    return bool(_LINE_ENDS.fullmatch((last or "").strip())) and not (any(theirs) or is_scored)


def _scored_plies(record: Record) -> set[int]:
    """Those whose scores are kibitz's."""
    plies = range(1, len(record.moves) + 1)
    if found := _SCORES.search(record.intro or ""):
        runs = ([int(end) for end in run.split("-")] for run in found[1].split(","))
        return {ply for run in runs for ply in plies[max(run[0] - 1, 0) : run[-1]]}
    # The first release scored every move, and gave a mate the highest score that it had.
    scores = [abs(each) for each in record.evals if each is not None]
    verdicts = (each for text in record.comments for each in _VERDICT.finditer(text or ""))
    has_old_mate = max(scores, default=0) == GAMES[record.game].centipawns(1)
    is_old = has_old_mate or any(not each["sign"] for each in verdicts)
    return set(plies) if is_old and len(scores) == len(plies) else set()


def _runs(plies: list[int]) -> str:
    """Such as "1-4, 6"."""
    groups = groupby(enumerate(plies), lambda each: each[1] - each[0])
    runs = ([ply for _, ply in group] for _, group in groups)
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _without(pattern: re.Pattern[str], text: str | None) -> str | None:
    if not (text and pattern.search(text)):
        return text
    return _joined(*(part.strip() for part in pattern.split(text)[:: pattern.groups + 1]))


def _all_without(pattern: re.Pattern[str], comments: list[str | None]) -> list[str | None]:
    left = [_without(pattern, each) for each in comments]
    return left if any(left) else []


def _joined(*texts: str | None) -> str | None:
    return "\n".join(filter(None, texts)) or None
