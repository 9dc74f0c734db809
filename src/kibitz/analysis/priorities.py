"""The three things most worth working on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kibitz.analysis import tallies
from kibitz.analysis.review import ReviewedMove
from kibitz.analysis.tactics import Theme
from kibitz.analysis.tallies import Motif, Own, Tally
from kibitz.words import counted

_MOST, _MOST_EXAMPLES = 3, 3
#: Of some twenty rows, one would pass a lower bar by chance.
_DEVIATIONS = 2
#: Mistakes of one kind, and seconds.
_A_HABIT, _IN_TIME_TROUBLE = 3, 30
_PLURALS = {
    Theme.MATE: "mates",
    Theme.BACK_RANK: "back-rank mates",
    Theme.MATE_THREAT: "threats of mate",
    Theme.LOST_PIECE: "the loss of pieces",
    Theme.BY_FOURS: "wins by fours",
    Theme.BY_THREES: "wins by threes",
    Theme.FORBIDDEN: "traps on forbidden points",
}
_TITLES = {
    (Theme.HANGING, False): "Leaving pieces hanging",
    (Theme.HANGING, True): "Taking pieces that hang",
    (Theme.LOST_PIECE, False): "Keeping pieces safe",
    (Theme.LOST_PIECE, True): "Winning pieces",
    (Theme.TRAPPED, False): "Keeping pieces from being trapped",
    (Theme.TRAPPED, True): "Trapping pieces",
    (Theme.FOUR, True): "Making five",
}


@dataclass(frozen=True)
class Example:
    #: Which of the player's games it was made in, from 1. It recurs if there are several.
    games: list[int]
    opponent: str | None
    date: str | None
    move: ReviewedMove


@dataclass(frozen=True)
class Priority:
    title: str
    #: How often, at what cost, and how that compares with their peers.
    finding: str
    #: Whether they err more than their peers, beyond chance.
    is_weakness: bool
    tally: Tally
    examples: list[Example]


class _Candidate(NamedTuple):
    title: str
    tally: Tally
    mistakes: list[Own]
    is_motif: bool


def example_of(group: Sequence[Own]) -> Example:
    played = group[0].played
    games = sorted({each.played.number for each in group})
    return Example(games, played.opponent, played.record.date, group[0].move)


def priorities_of(own: Sequence[Own]) -> list[Priority]:
    """Weaknesses against their peers come first, and then the motifs that cost them most."""

    def rank(each: _Candidate) -> tuple[float, bool, bool, float]:
        excess = each.tally.excess
        is_a_habit = len(each.mistakes) >= _A_HABIT
        weakness = excess if excess >= _DEVIATIONS and is_a_habit else 0
        return -weakness, not is_a_habit, not each.is_motif, -_cost(each.mistakes)

    found, shown = list[Priority](), set[tuple[int, int]]()
    # What they do better than their peers is nothing to work on.
    worthwhile = (c for c in _candidates(own) if c.mistakes and c.tally.excess > -_DEVIATIONS)
    for each in sorted(worthwhile, key=rank):
        # A row tells nothing new if it is mostly the mistakes of those above.
        new = [m for m in each.mistakes if (m.played.number, m.move.ply) not in shown]
        if len(found) < _MOST and 2 * len(new) > len(each.mistakes):
            found.append(_priority(each, new))
            shown |= {(m.played.number, m.move.ply) for m in new}
    return found


def _candidates(own: Sequence[Own]) -> Iterator[_Candidate]:
    for motif, tally in tallies.by_motif(own).items():
        mistakes = [each for each in own if tallies.motif_of(each) == motif]
        yield _Candidate(_title(motif), tally, mistakes, True)
    groups = {f"The {name}": group for name, group in tallies.by_phase(own).items()}
    groups["Converting won positions"] = tallies.by_standing(own).get("winning", [])
    groups["Time trouble"] = [each for each in own if 0 < each.clock < _IN_TIME_TROUBLE]
    for title, group in groups.items():
        if mistakes := [each for each in group if each.move.is_mistake]:
            yield _Candidate(title, tallies.tally(title, group), mistakes, False)


def _title(motif: Motif) -> str:
    theme, is_missed = Theme(motif[0]), motif[1]
    plural = _PLURALS.get(theme, f"{theme}s")
    usual = f"Finding {plural}" if is_missed else f"Seeing the opponent's {plural}"
    return _TITLES.get((theme, is_missed), usual)


def _cost(mistakes: Sequence[Own]) -> float:
    return -sum(each.move.credit for each in mistakes)


def _priority(candidate: _Candidate, mistakes: list[Own]) -> Priority:
    tally = candidate.tally
    finding = (
        f"{counted(tally.mistakes, 'mistake')}, which cost "
        f"{100 * _cost(candidate.mistakes):,.0f} points."
    )
    if tally.expected is not None:
        theirs = f"about {tally.expected:.0f}" if tally.expected >= 1 else "fewer than one"
        finding += f" Their peers would make {theirs} in the same positions"
        is_weakness = tally.excess >= _DEVIATIONS
        finding += (
            ", so this is a weakness." if is_weakness else ", so the difference may be chance."
        )
    finding += " The sample is small." * tally.is_small
    # The costliest that they could have avoided, from different games.
    mistakes = sorted(
        mistakes, key=lambda m: m.move.credit * (m.move.best_probability or 1e-9) ** 0.5
    )
    games = tallies.grouped(mistakes, lambda each: each.played.number).values()
    examples = [example_of(each[:1]) for each in games][:_MOST_EXAMPLES]
    return Priority(candidate.title, finding, tally.excess >= _DEVIATIONS, tally, examples)
