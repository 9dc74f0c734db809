"""Credit assignment: what each move of a game did to its player's expected score."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from kibitz._core import Board
from kibitz.data.games import read
from kibitz.errors import KibitzError
from kibitz.games import GAMES
from kibitz.inputs.ratings import Rating
from kibitz.model.model import Model, ModelLike, as_model
from kibitz.play.judge import Judge
from kibitz.records.record import Record
from kibitz.records.sources import Paths
from kibitz.words import counted

#: The least expected score that a move with each label loses.
_LABELS = {"blunder": 0.15, "mistake": 0.10, "inaccuracy": 0.05}
#: The value head never saw moves that nobody plays, so only those with this share of the likeliest
#: move's probability can be named best.
_PLAUSIBLE = 0.2


@dataclass(frozen=True)
class ReviewedMove:
    #: From 1.
    ply: int
    colour: str
    #: As engines write it, and as people do.
    move: str
    notation: str
    #: That the model would play it. None if the model predicts only results.
    probability: float | None
    #: The move with the most credit, among this one and those that the model finds plausible.
    best: str
    best_notation: str
    #: The mover's expected score before the move, from 0 to 1, and the change across it.
    score: float
    credit: float
    #: None, "inaccuracy", "mistake" or "blunder".
    label: str | None


@dataclass(frozen=True)
class Review:
    record: Record
    moves: list[ReviewedMove]

    def credit(self, first: int, last: int) -> float:
        """The change across plies `first` to `last`, both included, for the player of `first`."""
        if not 1 <= first <= last <= len(self.moves):
            raise KibitzError(f"Plies {first} to {last} are not within 1 to {len(self.moves)}.")
        run = self.moves[first - 1 : last]
        return sum(each.credit if each.colour == run[0].colour else -each.credit for each in run)

    def as_dict(self) -> dict[str, Any]:
        return {"moves": [asdict(move) for move in self.moves]}


def review(
    game: Record | Paths,
    model: ModelLike | None = None,
    *,
    index: int = 1,
    rating: int | str | None = None,
) -> Review:
    """Credits each move of a `Record`, or of the `index`th game of some records, counted from 1.

    The `model` is by default the game's bundled one. The probabilities are those of a player of
    `rating`.
    """
    record = game if isinstance(game, Record) else _nth_game(game, index)
    model = as_model(record.game if model is None else model)
    level = model.rating(rating)
    model.require_head("value", "A review")
    model.require_game(record.game, "review")
    setup = record.start, record.rules, record.size
    board, end = (GAMES[record.game].board(moves, *setup) for moves in ((), record.moves))
    # The network sees only the mover's rating. Given a high one, each side would expect to win.
    judge, moves = Judge(model, makes_claims=False), []
    (before,) = _expected(judge, [board])
    for played in end.history:
        if board.ply + 1 == end.ply and (outcome := end.outcome()):
            judge = replace(judge, makes_claims=outcome.winner == record.winner)
        probabilities = _probabilities(model, board, level)
        rivals = _plausible(probabilities) if probabilities else board.legal_moves()
        tried = list(dict.fromkeys([played, *rivals]))
        after = [1 - score for score in _expected(judge, [board.after(move) for move in tried])]
        best, credit = tried[after.index(max(after))], after[0] - before
        moves.append(
            ReviewedMove(
                ply=board.ply + 1,
                colour=board.turn,
                move=board.text(played),
                notation=board.notation(played),
                probability=probabilities.get(played, 0) if "policy" in model.heads else None,
                best=board.text(best),
                best_notation=board.notation(best),
                score=before,
                credit=credit,
                label=next((name for name, loss in _LABELS.items() if -credit >= loss), None),
            )
        )
        board.play(played)
        before = 1 - after[0]
    return Review(record, moves)


def _nth_game(records: Paths, index: int) -> Record:
    if index < 1:
        raise KibitzError("--index counts from 1.")
    for count, record in enumerate(read(records), 1):
        if count == index:
            return record
    raise KibitzError(f"--index {index}: these records hold {counted(count, 'game')}.")


def _expected(judge: Judge, boards: list[Board]) -> list[float]:
    return [min(max((1 + score) / 2, 0), 1) for score in judge.scores(boards)]


def _probabilities(model: Model, board: Board, rating: Rating | None) -> dict[int, float]:
    if "policy" not in model.heads or not board.legal_moves():
        return {}
    inputs = model.encoding.encode([board], rating)
    logits = model.outputs(inputs).policy
    assert logits is not None
    probabilities = np.exp(inputs.log_softmax(logits))
    return dict(zip(inputs.moves.tolist(), probabilities.tolist(), strict=True))


def _plausible(probabilities: dict[int, float]) -> list[int]:
    least = _PLAUSIBLE * max(probabilities.values())
    return [move for move, probability in probabilities.items() if probability >= least]
