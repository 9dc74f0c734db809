"""What people of a rating would play, and which rating plays most like someone."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from kibitz._core import Board
from kibitz.data.columns import rating_scales
from kibitz.inputs.ratings import SCALES, Rating
from kibitz.model.model import Model
from kibitz.records.record import Record

_BATCH, _STEP = 256, 200
#: Moves of one person are not independent evidence, so this many count as one.
_MOVES_AS_ONE = 4


class Estimate(NamedTuple):
    rating: int
    low: int
    high: int
    scale: str


def probabilities(model: Model, board: Board, rating: Rating | None) -> dict[int, float]:
    """Of each legal move. Empty if the model predicts only results."""
    if "policy" not in model.heads or not board.legal_moves():
        return {}
    inputs = model.encoding.encode([board], rating)
    logits = model.outputs(inputs).policy
    assert logits is not None
    return dict(
        zip(inputs.moves.tolist(), np.exp(inputs.log_softmax(logits)).tolist(), strict=True)
    )


def ratings_in(record: Record) -> dict[str, Rating]:
    """By colour."""
    names = ("game", "site", "time_control")
    row = {name: getattr(record, name) for name in names} | {"white": record.players.get("white")}
    table = pa.table({name: pa.array([value], pa.string()) for name, value in row.items()})
    scale = SCALES[rating_scales(table)[0]]
    return {colour: Rating(number, scale) for colour, number in record.ratings.items()}


def whose(model: Model, wanted: Rating | None) -> str:
    """Whom the model's probabilities describe, when it is asked for the rating `wanted`.

    It holds no full stop, so that its end can be found again in a comment.
    """
    if wanted and (known := model.nearest_rating(wanted)):
        players = f"players rated {_spelt(known)}"
        if known == wanted.converted():
            return f"{players} (about {_spelt(wanted)})"
        if known != wanted:
            return f"{players} (the nearest to {_spelt(wanted)} that the model knows)"
        return players
    if person := model.file.manifest.person:
        return f"the bot of {_plain(person['name'])}"
    name = _plain(Path(model.name).stem)
    if not model.imitates:
        return f"the model {name} itself (it learnt by self-play)"
    return f"the players that the model {name} learnt from"


def _spelt(rating: Rating) -> str:
    return f"{rating.number} {rating.scale.replace('fide', 'FIDE')}"


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[\w'-]+", name[:80]))


def rating_ladder(model: Model) -> list[Rating]:
    """Round numbers, on the scale that a bare number means to the model."""
    usual = model.parsed_rating(_STEP)
    assert usual
    known = [each for each in model.known_ratings() if each.scale == usual.scale]
    first = -(-known[0].number // _STEP) * _STEP if known else 0
    last = known[-1].number if known else -1
    return [Rating(number, usual.scale) for number in range(first, last + 1, _STEP)]


def estimated_rating(model: Model, moves: Sequence[tuple[Board, int]]) -> Estimate | None:
    """The mean and the middle 90% of the ratings, each weighted by how well it predicts `moves`."""
    ladder = rating_ladder(model)
    moves = [(board, move) for board, move in moves if move in board.legal_moves()]
    if len(ladder) < 2 or not moves or "policy" not in model.heads:
        return None
    evidence = np.zeros(len(ladder))
    for first in range(0, len(moves), _BATCH):
        boards, played = zip(*moves[first : first + _BATCH], strict=True)
        inputs = model.encoding.encode(boards)
        is_played = inputs.moves == np.array(played)[inputs.owners]
        for rung, rating in enumerate(ladder):
            inputs.ratings[:] = rating.row()
            logits = model.outputs(inputs).policy
            assert logits is not None
            evidence[rung] += inputs.log_softmax(logits)[is_played].sum() / _MOVES_AS_ONE
    numbers = np.arange(ladder[0].number, ladder[-1].number + 1, 10)
    smooth = np.interp(numbers, [each.number for each in ladder], evidence)
    weights = np.exp(smooth - smooth.max())
    low, high = numbers[np.searchsorted(weights.cumsum() / weights.sum(), [0.05, 0.95])].tolist()
    mean = int(round(np.average(numbers, weights=weights), -1))
    return Estimate(mean, min(low, mean), max(high, mean), ladder[0].scale)
