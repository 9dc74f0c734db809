"""What people of a rating would play."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa

from kibitz._core import Board
from kibitz.data import columns
from kibitz.inputs.circumstances import Circumstances
from kibitz.inputs.ratings import SCALES, Rating
from kibitz.model.model import Model
from kibitz.records.record import Record
from kibitz.records.table import SCHEMA

_STEP = 200


def probabilities(
    model: Model, board: Board, rating: Rating | None, circumstances: Circumstances | None = None
) -> dict[int, float]:
    """Of each legal move. Empty if the model predicts only results."""
    if "policy" not in model.heads or not board.legal_moves():
        return {}
    inputs = model.encoding.encode([board], rating, circumstances)
    logits = model.outputs(inputs).policy
    assert logits is not None
    return dict(
        zip(inputs.moves.tolist(), np.exp(inputs.log_softmax(logits)).tolist(), strict=True)
    )


def _as_table(record: Record) -> pa.Table:
    """With what the network is told of a game, but for its moves, of which it has the number."""
    row = {name: getattr(record, name) for name in ("game", "start", "site", "time_control")}
    row |= {"moves": [0] * len(record.moves), "white": record.players.get("white")}
    row |= {f"{colour}_rating": number for colour, number in record.ratings.items()}
    for name in ("clocks", "times"):
        row[name] = [np.nan if each is None else each for each in getattr(record, name)]
    return pa.Table.from_pylist([row], SCHEMA)


def ratings_in(record: Record) -> dict[str, Rating]:
    """By colour."""
    scale = SCALES[columns.rating_scales(_as_table(record))[0]]
    return {colour: Rating(number, scale) for colour, number in record.ratings.items()}


def circumstances_in(record: Record) -> list[Circumstances]:
    """Of each move."""
    return [Circumstances(*row) for row in columns.circumstances(_as_table(record)).tolist()]


def whose(model: Model, wanted: Rating | None) -> str:
    """Whom the model's probabilities describe, when it is asked for the rating `wanted`.

    It holds no full stop, so that its end can be found again in a comment.
    """
    if model.knows_amateurs:
        return "amateurs" if wanted else "professionals"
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
