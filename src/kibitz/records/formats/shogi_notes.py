"""What the writers of KIF and CSA spell alike: scores, marks, comments and dates."""

from collections.abc import Iterator

from kibitz._core import MATE, shogi_remark
from kibitz.records.formats.format import one_line
from kibitz.records.walking import Step

_LONGEST_MATE = 999


def mate_line(score: float) -> str | None:
    """As ShogiHome writes it, in plies."""
    plies = MATE - abs(score)
    if not 0 <= plies <= _LONGEST_MATE:
        return None
    return f"*詰み={'先手' if score > 0 else '後手'}勝ち" + (f":{plies:.0f}手" if plies else "")


def kept_remarks(step: Step) -> list[str]:
    """The marks, and the engines' lines that came with the record."""
    lines = (one_line(mark.removeprefix("kif:*")) for mark in step.marks)
    return [line for line in lines if shogi_remark(line)]


def new_score(step: Step) -> float | None:
    """The move's score, unless the engines' lines state it already."""
    remarks = filter(None, map(shogi_remark, kept_remarks(step)))
    stated = next((score for score, _ in remarks if score is not None), None)
    return None if step.eval == stated else step.eval


def bookmarks(step: Step) -> Iterator[str]:
    return (one_line(mark.removeprefix("kif:")) for mark in step.marks if mark.startswith("kif:&"))


def prose_lines(comment: str | None) -> list[str]:
    return [one_line(line.expandtabs(4)) for line in (comment or "").splitlines()]


def moment(date: str | None, hour: str | None) -> str:
    """Such as "2024/04/01 10:00:00"."""
    day = (date or "").replace("-", "/").replace(".", "/")
    return " ".join(filter(None, [day, hour]))
