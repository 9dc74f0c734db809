"""What the core offers to the tools that tune the search and distil a teacher."""

import numpy as np
import pytest
import torch
from helpers import GAMES, board_after

import kibitz
from kibitz._core import AlphaBeta, Control, Network, Samples
from kibitz.nets.nnue import FlatRuns, RoundedNnue


def engine(game):
    return AlphaBeta(kibitz.load(f"{game}-nnue").evaluator.network, 1, 1)


def nodes_to_depth(search, game, depth=7):
    control = Control()
    control.limit(depth, None, np.inf, np.inf)
    search.clear()
    search.search(board_after(game, "h8 i9 j8" * (game == "gomoku")), [], 1, control)
    return control.report()[3]


def play(search, board, plies, nodes=200, **more):
    usual = {"first_scored": 0, "varied_plies": 0, "seed": 0}
    return search.play(board, [], nodes=nodes, move_limit=plies, **usual, **more)


@pytest.mark.parametrize("game", GAMES)
def test_a_parameter_changes_the_search_of_one_engine_only(game):
    usual, thorough = engine(game), engine(game)
    thorough.set_parameters(changes := {"reduction": 0, "reduction_growth": 0})
    assert dict(thorough.parameters()) == dict(usual.parameters()) | changes
    assert nodes_to_depth(thorough, game) > nodes_to_depth(usual, game)
    with pytest.raises(ValueError, match='no parameter "reductoin"'):
        usual.set_parameters({"reductoin": 1})


def test_two_engines_take_turns():
    """An engine that wants to lose material is beaten with either colour."""
    evaluator = kibitz.load("chess-nnue").evaluator
    rows = evaluator.rows.copy()
    rows[:, 0] *= -1
    strong = engine("chess")
    weak = AlphaBeta(Network("chess", rows.ravel(), -evaluator.heads.ravel()), 1, 1)
    for white, black, winner in ((strong, weak, "white"), (weak, strong, "black")):
        _, outcome = play(white, board_after("chess"), 300, 2000, opponent=black)
        assert outcome[0] == winner
    with pytest.raises(ValueError, match="does not play chess"):
        play(strong, board_after("chess"), 2, opponent=engine("shogi"))


@pytest.mark.parametrize("game", GAMES)
def test_a_search_keeps_a_share_of_its_positions_and_plays_as_usual(game):
    search, games, kept = engine(game), [], []
    for interval in (None, 2, 6):
        if interval:
            search.start_sampling(interval)
        games.append(play(search, board_after(game), 12))
        kept.append(search.take_samples())
    assert games[0] == games[1] == games[2]
    assert len(kept[0]) == 0 and len(kept[1]) == pytest.approx(3 * len(kept[2]), rel=0.15)

    evaluator, samples = kibitz.load(f"{game}-nnue").evaluator, kept[1]
    runs = np.arange(len(samples.firsts()), dtype=np.uintp)
    assert len(runs) == -(-len(samples) // Samples.RUN) > 10
    weights = evaluator.rows / Network.ONE, evaluator.heads / Network.HEAD_ONE
    flat = FlatRuns.of(samples, runs, torch.device("cpu"))
    found = RoundedNnue(*map(torch.tensor, weights)).log_odds(flat).numpy()
    assert found == pytest.approx(samples.forward(evaluator.network, runs), abs=1.1 / Network.ONE)
