"""A player's report and a scouting report, as text for people."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING

from kibitz.cli.review_views import explained, share
from kibitz.cli.terminal import aligned
from kibitz.games import GAMES
from kibitz.records.record import start_board
from kibitz.words import counted

if TYPE_CHECKING:
    from kibitz import Coaching, Record, Scouting
    from kibitz.analysis.priorities import Example
    from kibitz.analysis.repertoire import Branch
    from kibitz.analysis.scouting import Side
    from kibitz.analysis.tallies import Results, Tally

_MOST_ROWS, _MOST_BRANCHES = 8, 24


def coaching(made: "Coaching") -> str:
    game, overall = made.reviews[0].record.game, made.overall
    head = [f"{made.player}, in {counted(made.games, 'game')}."]
    head += ["Partial: the review was stopped before the last game."] * made.interrupted
    head += _left_out(made.left_out)
    if found := made.estimate:
        head[0] += f" Plays most like {found.rating} ({found.low} to {found.high}, {found.scale})."
    head.append(f"{counted(overall.mistakes, 'mistake')} in {counted(overall.moves, 'move')}.")
    if made.peers:
        head[-1] += f" Their peers, {made.peers}, would make about {overall.expected:.0f}."
    parts = ["\n".join(head)]
    for number, each in enumerate(made.priorities, 1):
        examples = (_example(game, example) for example in each.examples)
        parts.append("\n".join([f"{number}. {each.title}. {each.finding}", *examples]))
    tables = {
        "Theme": made.themes, "Phase": made.phases, "When": made.standings,
        "Time left": made.clocks, "Period": made.trend, "Opening": made.openings,
    }  # fmt: skip
    parts += [_tallies(heading, rows) for heading, rows in tables.items() if rows]
    if any(each.is_small for rows in tables.values() for each in rows):
        parts.append("* A small sample.")
    parts.append(
        "\n".join([*_results("winning", made.converting), *_results("losing", made.saving)])
    )
    if made.recurring:
        examples = (_example(game, each) for each in made.recurring[:_MOST_ROWS])
        parts.append("\n".join(["Made more than once:", *examples]))
    return "\n\n".join(filter(None, [*parts, _puzzles(made)]))


def _left_out(counts: dict[str, int]) -> list[str]:
    reasons = "; ".join(f"{games:,} {reason}" for reason, games in counts.items())
    return [f"Games left out: {reasons}."] * bool(counts)


def _example(game: str, example: "Example") -> str:
    numbers = ", ".join(map(str, example.games))
    return f"   Game{'s' * (len(example.games) > 1)} {numbers}, {explained(game, example.move)}"


def _tallies(heading: str, tallies: Sequence["Tally"]) -> str:
    rows = [[heading, "Games", "Moves", "Mistakes", "Peers", "Points lost a move"]]
    for each in tallies:
        counts = map(str, (each.games, each.moves, each.mistakes))
        peers = "" if each.expected is None else f"{each.expected:.1f}"
        rows.append([each.name + " *" * each.is_small, *counts, peers, f"{100 * each.loss:.1f}"])
    return aligned(rows, right=range(1, 6))


def _results(when: str, found: "Results") -> Iterator[str]:
    if found.games:
        yield (
            f"Of {counted(found.games, 'game')} in which they were {when}, they won {found.won}, "
            f"drew {found.drawn} and lost {found.lost}." + " The sample is small." * found.is_small
        )


def _puzzles(made: "Coaching") -> str:
    rows = [["Games", "Ply", "To", "Theme", "Difficulty", "Who finds it", "Solution"]]
    for each in made.misses[:_MOST_ROWS]:
        rows.append([
            ", ".join(map(str, each.games)), str(each.move.ply), each.goal, each.theme or "",
            each.difficulty or "", share(each.chance), " ".join(each.move.line_notation),
        ])  # fmt: skip
    heading = f"{counted(len(made.misses), 'puzzle')}. Worth studying first:"
    return f"{heading}\n{aligned(rows, right=[1, 5])}" if made.misses else ""


def scouting(made: "Scouting") -> str:
    head = [f"{made.player}, in {counted(made.games, 'game')}.", *_left_out(made.left_out)]
    return "\n\n".join(
        ["\n".join(head), *(p for each in made.sides for p in _side(made.start, each))]
    )


def _side(start: "Record", side: "Side") -> Iterator[str]:
    scoring = "" if side.score is None else f", scoring {side.score:.0%}"
    # As many of the busiest lines as fit.
    least = next(n for n in count(1) if len([*_rows(start, side.tree, n)]) <= _MOST_BRANCHES)
    rows = [["Line", "Games", "Score", "Last", ""], *_rows(start, side.tree, least)]
    heading = f"With {side.colour}: {counted(side.games, 'game')}{scoring}."
    yield f"{heading}\n{aligned(rows, right=[1, 2])}"
    if side.errors:
        yield "Where they keep going wrong:" + "".join(
            f"\n  {_line(start, each.notations) or 'At the start'}: in {each.errors} of "
            f"{counted(each.games, 'game')}.\n    {explained(start.game, each.move)}"
            for each in side.errors
        )
    yield ("Traps:" if side.traps else "No trap is likely enough.") + "".join(
        f"\n  {_line(start, each.notations)}: they get here {each.reach:.0%} of the time, and then "
        f"go wrong {each.chance:.0%} of it.\n    {explained(start.game, each.move)}"
        for each in side.traps
    )


def _rows(
    start: "Record", branches: Sequence["Branch"], least: int, ply: int = 0, depth: int = 0
) -> Iterator[list[str]]:
    """Moves that the same games share stand in one row."""
    for branch in (each for each in branches if each.games >= least):
        run = [branch]
        while [each.games for each in run[-1].branches] == [branch.games]:
            run += run[-1].branches
        name = next((each.name for each in reversed(run) if each.name), "")
        if (moves := run[-1].transposes_to) is not None:
            name = f"transposes to {_line(start, moves) or 'the start'}"
        line = "  " * depth + _line(start, [each.notation for each in run], ply)
        yield [line, str(branch.games), share(branch.score), branch.last or "", name]
        yield from _rows(start, run[-1].branches, least, ply + len(run), depth + 1)


def _line(start: "Record", notations: Sequence[str], ply: int = 0) -> str:
    """With move numbers, where moves are paired. The first comes after so many plies."""
    game, board = GAMES[start.game], start_board(start)
    if not game.pairs_moves:
        return " ".join(notations)
    first = 2 * game.move_number(board) + (board.turn != game.first) + ply
    return " ".join(
        f"{half // 2}{'...' if half % 2 else '.'}{each}" if half == first or half % 2 == 0 else each
        for half, each in enumerate(notations, first)
    )
