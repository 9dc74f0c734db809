"""A review as comments and scores in the game's own record."""

from dataclasses import replace
from itertools import zip_longest

from kibitz.analysis.review import Review, ReviewedMove
from kibitz.games import GAMES
from kibitz.records.record import Record


def annotated(review: Review) -> Record:
    """The record's comments are kept, and its scores are replaced."""
    game, turns = GAMES[review.record.game], {each.ply for each in review.turning_points}
    evals: list[float | None] = []
    comments = []
    for move, old in zip_longest(review.moves, review.record.comments[: len(review.moves)]):
        value = 2 * (move.score + move.credit) - 1
        evals.append(game.centipawns(value if move.colour == game.first else -value))
        comments.append("\n".join(filter(None, [old, _note(move, move.ply in turns)])) or None)
    return replace(review.record, evals=evals, comments=comments)


def _note(move: ReviewedMove, is_turning_point: bool) -> str:
    if not move.label:
        return ""
    note = f"{move.label.title()}: from {move.score:.0%} to {move.score + move.credit:.0%}."
    note += " A turning point." * is_turning_point
    if move.best != move.move:
        note += f" Better: {' '.join(move.line_notation)}."
        if move.best_probability is not None:
            note += f" At this level {move.best_probability:.0%} of players find it."
    return note
