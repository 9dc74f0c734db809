"""Reviews as text for people."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kibitz.cli.terminal import aligned
from kibitz.games import GAMES
from kibitz.words import counted

if TYPE_CHECKING:
    from kibitz import Coaching, Record, Review, ReviewedMove

_MOST_LESSONS = 8


def _share(probability: float | None) -> str:
    return "" if probability is None else f"{probability:.0%}"


def _numbered(game: str, move: "ReviewedMove") -> str:
    """Where the number is not simply the ply."""
    if GAMES[game].pairs_moves:
        return f"{move.number}{'.' if move.colour == GAMES[game].first else '...'} {move.notation}"
    return move.notation if move.number == move.ply else f"{move.number}. {move.notation}"


def _whose(reviewed: Sequence["ReviewedMove"]) -> str:
    by_colour = {each.colour: each.whose for each in reviewed if each.whose}
    if len(set(by_colour.values())) < 2:
        return next(iter(by_colour.values()), "")
    return ", and ".join(f"{whose} as {colour}" for colour, whose in by_colour.items())


def moves(record: "Record", reviewed: Sequence["ReviewedMove"]) -> str:
    rows = [["Ply", "", "Move", "Likely", "Score", "Credit", "", ""]]
    for move in reviewed:
        rows.append(
            [
                str(move.ply),
                move.colour,
                _numbered(record.game, move),
                _share(move.probability),
                _share(move.score + move.credit),
                f"{100 * move.credit:+z.1f}",
                move.label or "",
                f"better: {move.best_notation}" if move.label and move.best != move.move else "",
            ]
        )
    players = ", ".join(f"{colour}: {name}" for colour, name in record.players.items())
    key = "Score is the mover's expected score after the move, and credit the points that it added."
    if whose := _whose(reviewed):
        key += f"\nLikely, and who finds a better move, are for {whose}."
    return "\n".join(filter(None, [players, key, aligned(rows, right=[0, 3, 4, 5])]))


def lessons(review: "Review") -> str:
    game = review.record.game
    turns = ", ".join(
        f"{_numbered(game, each)} at ply {each.ply}" for each in review.turning_points
    )
    found = [(each.colour, each) for each in review.lessons]
    return (f"\n\nTurning points: {turns}." if turns else "") + _misses(game, "", found)


def _misses(game: str, heading: str, found: list[tuple[str, "ReviewedMove"]]) -> str:
    rows = [[heading, "Ply", "Move", "Credit", "Who finds it", "Better"]]
    for place, move in found[:_MOST_LESSONS]:
        credit, line = f"{100 * move.credit:+.1f}", " ".join(move.line_notation)
        findable = _share(move.best_probability)
        rows.append([place, str(move.ply), _numbered(game, move), credit, findable, line])
    return f"\n\nWorth studying first:\n{aligned(rows, right=[1, 3, 4])}" if found else ""


def coaching(made: "Coaching") -> str:
    parts = [f"{made.player}, in {counted(made.games, 'game')}."]
    if found := made.estimate:
        parts[0] += f" Plays most like {found.rating} ({found.low} to {found.high}, {found.scale})."
    for heading, tallies in (("Phase", made.phases), ("Opening", made.openings)):
        rows = [[heading, "Games", "Moves", "Mistakes", "Points lost a move"]]
        for each in tallies:
            counts = map(str, (each.games, each.moves, each.mistakes))
            rows.append([each.name, *counts, f"{100 * each.loss:.1f}"])
        parts.append(aligned(rows, right=[1, 2, 3, 4]))
    text = "\n\n".join(parts)
    if misses := [(", ".join(map(str, each.games)), each.move) for each in made.misses]:
        text += _misses(made.misses[0].puzzle.game, "Games", misses)
    if whose := dict.fromkeys(move.whose for _, move in misses[:_MOST_LESSONS] if move.whose):
        text += f"\nThose shares are for {', or '.join(whose)}."
    return text
