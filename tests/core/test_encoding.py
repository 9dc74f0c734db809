import hashlib

import chess
import numpy as np
import pytest
from helpers import GAMES, board_after, random_record

from kibitz._core import Board, Pool
from kibitz.games import GAMES as DESCRIPTIONS
from kibitz.games.inputs import Inputs

# Saved models depend on every bit. To change an encoding, add a version and keep this one.
GOLDEN = {
    ("chess-tactics", 1): "01087648bfa488ce",
    ("shogi-tactics", 1): "ad2ea34ab1940ad4",
    ("gomoku-lines", 1): "ca81549a9dd13524",
}
RULES = {"chess": None, "shogi": None, "gomoku": "renju"}


def fixed_game(game, variant):
    """Chosen by arithmetic alone, so that no library's random numbers can move it."""
    board = Board(game, rules=RULES[game])
    while board.ply < 150 and not board.outcome():
        moves = sorted(board.legal_moves())
        board.play(moves[(board.ply**2 * 31 + variant * (board.ply + 7)) % len(moves)])
    return board.history


def positions(game, codes, **setup):
    boards = [Board(game, **setup) for _ in codes]
    for ply, board in enumerate(boards):
        board.play_all(codes[:ply])
    return boards


def digest(game):
    found = hashlib.sha256()
    for variant in range(1, 7):
        inputs = Inputs.of(positions(game, fixed_game(game, variant), rules=RULES[game]))
        order = np.lexsort((inputs.moves, inputs.owners))
        for array in (
            inputs.planes,
            inputs.globals,
            inputs.origins[order],
            inputs.destinations[order],
            inputs.facts[order],
        ):
            found.update(array.tobytes())
    return found.hexdigest()[:16]


@pytest.mark.parametrize("game", GAMES)
def test_encodings_are_frozen(game):
    assert digest(game) == GOLDEN[DESCRIPTIONS[game].encoding]


@pytest.mark.parametrize("game", GAMES)
def test_training_sees_what_play_sees(game):
    codes = fixed_game(game, 3)
    in_play = Inputs.of(positions(game, codes, rules=RULES[game]))
    pool = Pool(game, [(None, RULES[game], None)], np.array(codes, np.uint16), [len(codes)])
    arrays, played = pool.encode([0] * len(codes), list(range(len(codes))), [0] * len(codes))
    in_training = Inputs.from_core(arrays, [0] * len(codes))
    for name, array in in_play.for_network().items():
        assert np.array_equal(array, getattr(in_training, name)), name
    assert in_training.moves[in_training.offsets[:-1] + played].tolist() == codes
    assert 0 <= in_play.facts.min() <= in_play.facts.max() < in_play.fact_rows


def test_black_sees_chess_as_white_does():
    record = random_record("chess", 5, plies=80)
    flipped = [move.translate(str.maketrans("12345678", "87654321")) for move in record.moves]
    ours = Inputs.of([board_after("chess", " ".join(record.moves))])
    theirs = Inputs.of(
        [board_after("chess", " ".join(flipped), start=chess.Board().mirror().fen())]
    )
    assert np.array_equal(ours.planes, theirs.planes)
    assert sorted(ours.facts.tolist()) == sorted(theirs.facts.tolist())


def test_the_eight_symmetries_turn_the_planes():
    codes = board_after("gomoku", "h8 i9 j7 g9 h10 k11 f6 a2 c3").history
    pool = Pool("gomoku", [(None, None, 15)], np.array(codes, np.uint16), [len(codes)])
    planes = Inputs.from_core(pool.encode([0] * 8, [8] * 8, list(range(8)))[0], [0] * 8).planes
    turned = [np.rot90(each, turns) for each in (planes[0], planes[0, ::-1]) for turns in range(4)]
    assert {each.tobytes() for each in planes} == {each.tobytes() for each in turned}
    assert len({each.tobytes() for each in planes}) == 8


def test_a_mating_problem_with_one_king_encodes():
    record = random_record("shogi", 2, plies=60, start="4k4/9/9/9/9/9/9/9/9 b 2RB2G2S3Pb2g2s4n4l 1")
    codes = board_after("shogi", " ".join(record.moves), start=record.start).history
    inputs = Inputs.of(positions("shogi", codes, start=record.start))
    assert inputs.facts.max() < inputs.fact_rows


def test_a_pool_refuses_illegal_moves():
    with pytest.raises(ValueError, match="illegal move at ply 1"):
        Pool("shogi", [(None, None, None)], np.array([0x7FFF], np.uint16), [1])
