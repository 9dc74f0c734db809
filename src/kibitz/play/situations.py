"""What a person has to go on at each turn of a game, as the columns that habits are learnt from.

They are made by the bundled networks, whoever is playing, since the habits were fitted to those.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz._core import Board
from kibitz.games import GAMES
from kibitz.games.results import LOSS, WIN
from kibitz.inputs.ratings import Rating
from kibitz.play.glance import Glance, bundled
from kibitz.time_control import TimeControl

Floats = NDArray[np.float64]
#: A situation looks back so many plies.
MEMORY = 2


class Situations(NamedTuple):
    """A row for each position."""

    #: For the mover: the evaluator's log-odds, and from -1 to 1 how people fare from there.
    log_odds: Floats
    hopes: Floats
    #: All that does not depend on the move, or on the clocks.
    standings: Floats
    #: What the move adds.
    moves: Floats


def situations(
    glance: Glance, boards: Sequence[Board], moves: Sequence[int], ratings: Sequence[int],
    control: TimeControl,
) -> Situations:  # fmt: skip
    """The `boards` follow each other in one game, by these legal `moves`. Ratings are online."""
    game, imitator, count = GAMES[boards[0].game], bundled(boards[0].game), len(boards)
    inputs = imitator.encoding.encode(boards)
    inputs.ratings[:] = [Rating(each, "online").row() for each in ratings]
    outputs = imitator.outputs(inputs)
    chances, firsts = outputs.chances(), inputs.offsets[:-1]
    assert chances is not None and outputs.policy is not None
    logs = inputs.log_softmax(outputs.policy).clip(-12)
    played = logs[inputs.moves == np.array(moves)[inputs.owners]]
    log_odds = np.array([glance.best(each).log_odds for each in boards])
    hopes, plies = chances[:, WIN] - chances[:, LOSS], _plies_before(boards[0]) + np.arange(count)
    last, earlier = ((np.arange(count) - back).clip(0) for back in (1, MEMORY))
    is_first, progress = np.arange(count) == 0, plies / game.middlegame_plies
    values = np.tanh(log_odds)
    standings = [
        log_odds, values, abs(values), hopes, chances[:, WIN] + chances[:, LOSS],
        values + values[last] * np.where(is_first, -1, 1), log_odds[earlier],
        progress.clip(max=3), np.log(progress + 0.05), np.log(np.diff(inputs.offsets)),
        [each.is_attacked() for each in boards], played[last] * ~is_first,
        -np.add.reduceat(logs * np.exp(logs), firsts), np.exp(np.maximum.reduceat(logs, firsts)),
        ratings, np.full(count, np.log(control.seconds)),
    ]  # fmt: skip
    rows, columns = game.layout.squares(np.array(moves), boards[0].size)[1]
    captures = map(Board.piece_at, boards, columns.tolist(), rows.tolist())
    is_reply = (rows == rows[last]) & (columns == columns[last]) & ~is_first
    of_moves = [played, np.exp(played), list(map(bool, captures)), is_reply]
    return Situations(log_odds, hopes, np.column_stack(standings), np.column_stack(of_moves))


def _plies_before(board: Board) -> int:
    """With those before a set-up position."""
    game = GAMES[board.game]
    moves = game.move_number(board) - 1
    return 2 * moves + (board.turn != game.first) if game.pairs_moves else moves


def latest(
    glance: Glance, board: Board, move: int, rating: int, control: TimeControl
) -> Situations:
    """Its last row is that of `board`."""
    boards, moves = [board], [move]
    for each in reversed(board.history[-MEMORY:]):
        before = boards[0].copy()
        before.undo()
        if each not in before.legal_moves():
            break
        boards, moves = [before, *boards], [each, *moves]
    return situations(glance, boards, moves, [rating] * len(boards), control)
