"""What the core offers to the tools that tune the search and distil a teacher."""

from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import GAMES, board_after

import kibitz
from kibitz._core import AlphaBeta, Control, Network, Samples, prior_examples
from kibitz.data.positions import games_for_core
from kibitz.data.preparing import as_dataset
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


@pytest.mark.parametrize("game", GAMES)
def test_a_new_move_prior_and_the_built_in_one_beat_a_random_order(game, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "tools")
    import move_priors

    monkeypatch.setattr(move_priors, "_STEPS", 60)
    monkeypatch.setattr(move_priors, "_VALIDATION_GAMES", 20)
    monkeypatch.setattr(move_priors, "_GAMES_PER_STEP", 20)
    with as_dataset(f"demo:{game}", kibitz.Filters()) as dataset:
        table = next(iter(dataset.read())).slice(0, 200)
    weights = move_priors.fitted(game, table)

    setups, moves, lengths = games_for_core(table)
    found = prior_examples(game, (setups, moves, lengths, np.ones(len(moves), bool)))
    assert len(weights) == sum(found["features"])
    examples = move_priors.Examples.of(found)
    built_in = np.fromfile(move_priors.GAMES_FOLDER / game / "position" / "prior.bin", np.int8)
    for each in (weights, built_in):
        log_loss = -np.log(examples.chances(each / found["one"])[examples.played]).mean()
        assert log_loss < np.log(examples.counts).mean() - 0.3
