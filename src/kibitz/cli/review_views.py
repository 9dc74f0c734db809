"""Reviews as text for people."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kibitz.cli.terminal import aligned
from kibitz.games import GAMES

if TYPE_CHECKING:
    from kibitz import Record, Review, ReviewedMove

_MOST_LESSONS = 8


def share(probability: float | None) -> str:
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
                share(move.probability),
                share(move.score + move.credit),
                f"{100 * move.credit:+z.1f}",
                move.label or "only move" * move.is_praised,
                f"better: {move.best_notation}" if move.label else "",
            ]
        )
    players = ", ".join(f"{colour}: {name}" for colour, name in record.players.items())
    key = "Score is the mover's expected score after the move, and credit the points that it added."
    if whose := _whose(reviewed):
        key += f"\nLikely, and who finds a better move, are for {whose}."
    return "\n".join(filter(None, [players, key, aligned(rows, right=[0, 3, 4, 5])]))


def explained(game: str, move: "ReviewedMove") -> str:
    """Of a labelled move."""
    named = f"{_numbered(game, move)} ({100 * move.credit:+.0f})"
    return f"{named}: {move.reason} Better: {move.best_notation}."


def lessons(review: "Review") -> str:
    game, parts = review.record.game, [""]
    if turns := review.turning_points:
        named = (f"{_numbered(game, each)} at ply {each.ply}" for each in turns)
        parts.append(f"Turning points: {', '.join(named)}.")
    if praised := [each for each in review.moves if each.is_praised]:
        said = (f"\n  {_numbered(game, each)}: {each.reason}" for each in praised)
        parts.append(f"The only good move, which few would find:{''.join(said)}")
    if review.lessons:
        shown = (_lesson(game, each) for each in review.lessons[:_MOST_LESSONS])
        parts.append("\n".join(["Worth studying first:", *shown]))
    return "\n\n".join(parts)


def _lesson(game: str, move: "ReviewedMove") -> str:
    findable = "" if move.best_probability is None else f" ({share(move.best_probability)} find it)"
    lines = [f"  {_numbered(game, move)}, ply {move.ply} ({100 * move.credit:+.1f}): {move.reason}"]
    lines += [f"    Refutation: {' '.join(move.refutation_notation)}"] * bool(move.refutation)
    return "\n".join([*lines, f"    Better: {' '.join(move.line_notation)}{findable}"])
