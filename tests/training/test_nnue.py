import logging
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
import torch
from helpers import GAMES, board_after, legal_texts, random_record, write_games

import kibitz
from kibitz._core import Board, Network, Samples
from kibitz.data.draw import Cursor
from kibitz.data.positions import games_for_core
from kibitz.data.preparing import as_dataset
from kibitz.data.training_set import TrainingSet
from kibitz.games import GAMES as DESCRIPTIONS
from kibitz.inputs.sparse import Sparse
from kibitz.nets.nnue import Nnue
from kibitz.records.advice import SELF_PLAY
from kibitz.records.record import boards_of, start_board
from kibitz.training import devices
from kibitz.training.nnue import choices, window
from kibitz.training.nnue.learner import GpuNnueLearner, NnueLearner
from kibitz.training.nnue.targets import HINDSIGHT, NnueTargets
from kibitz.training.optim.recipes import RECIPES
from kibitz.training.ranks import ALONE

#: The GPU's learner also runs on the CPU, which stands in where there is no GPU.
LEARNERS = [(NnueLearner, "cpu"), (GpuNnueLearner, "cpu")]
LEARNERS += [(GpuNnueLearner, "cuda")] * torch.cuda.is_available()


def only_table(path):
    with as_dataset(path, kibitz.Filters()) as dataset:
        (table,) = dataset.read([0])
    return table


def rounded_network(game):
    """One whose weights are exactly those that the core gets."""
    torch.manual_seed(0)
    network = Nnue(game, 64)
    with torch.no_grad():
        network.own.normal_(0, 0.03)
        network.start_from(*network.quantised(network.rows()))
        network.own.zero_()
    return network


@pytest.mark.parametrize(("kind", "device"), LEARNERS)
@pytest.mark.parametrize("game", GAMES)
def test_learners_give_the_modules_scores_and_gradients(game, kind, device, tmp_path):
    table = only_table(write_games(tmp_path / "games.jsonl", game, 6, plies=40))
    targets = NnueTargets(DESCRIPTIONS[game], 1, True, 0)
    found = window.Window.of([table], targets)
    runs = found.take(np.arange(found.runs))
    learner = kind(rounded_network(game), RECIPES["adamw"], torch.device(device))
    with ThreadPoolExecutor(1) as pool:
        shares = np.array_split(np.arange(found.runs), 2 if kind is NnueLearner else 1)
        parts = [[found.take(each)] for each in shares]
        log_odds = learner.find_gradients(parts, pool, ALONE)

    boards = []
    for row in table.to_pylist():
        board = Board(game, row["start"], row["rules"], row["size"])
        for move in row["moves"]:
            boards.append(board.copy())
            board.play(move)
    kept = Samples(game).add_positions((*games_for_core(table), np.ones(len(boards), bool)))
    inputs = Sparse(DESCRIPTIONS[game]).encode([boards[at] for at in kept])
    module = rounded_network(game)
    active, ends, buckets = inputs.active.astype(np.int64), inputs.view_ends, inputs.buckets
    expected = module(*map(torch.from_numpy, (active, ends, buckets)))
    assert len(kept) > 50
    assert log_odds == pytest.approx(expected.detach().numpy(), abs=1.1 / Network.ONE)
    (runs.loss(expected) / len(kept)).backward()
    for name, weight in module.named_parameters():
        ours = learner.network.get_parameter(name).grad.cpu()
        # A sum that lands exactly on 1 may count as either side of the kink, which spoils its unit.
        by_unit = (ours - weight.grad).flatten(0, -2).norm(dim=0)
        assert by_unit.sort().values[:-1].norm() < 0.02 * weight.grad.norm(), name


@pytest.mark.parametrize("game", GAMES)
def test_plain_code_gives_the_vector_codes_numbers(game):
    network = rounded_network(game)
    weights = [each.numpy().ravel() for each in network.quantised(network.rows())]
    boards = [board_after(game, " ".join(random_record(game, 0).moves[:ply])) for ply in range(20)]
    arrays = Sparse(DESCRIPTIONS[game]).encode(boards).arrays(["active", "view_ends", "buckets"])
    plain, fastest = Network(game, *weights, plain=True), Network(game, *weights)
    assert plain.instructions == "plain"
    if fastest.instructions == "plain":
        pytest.skip("the processor has no vector instructions")
    assert plain.log_odds(**arrays).tolist() == fastest.log_odds(**arrays).tolist()


@pytest.mark.parametrize(
    ("game", "start", "same"),
    [
        ("chess", "r3k3/1p6/8/3N4/8/8/5PPP/6K1 w - - 0 1", "1k6/ppp5/8/8/4n3/8/6P1/3K3R b - - 0 1"),
        ("shogi", "ln2k4/1r4g2/pp7/9/9/2B6/6PPP/7K1/7NL b Sp 1", "7nl/7k1/6ppp/2b6/9/9/PP7/1R4G2/LN2K4 w Ps 1"),
    ],
)  # fmt: skip
def test_a_position_looks_the_same_with_the_colours_and_wings_swapped(game, start, same):
    one, other = (Sparse(DESCRIPTIONS[game]).encode([board_after(game, start=each)]) for each in (start, same))  # fmt: skip
    mover = slice(one.view_ends[0])
    assert sorted(one.active[mover]) == sorted(other.active[mover])


def test_a_score_has_hindsight_only_in_a_teachers_own_game(tmp_path):
    advice = [{"score": score, "moves": {}} for score in (0, 0, 100_000)]
    game = kibitz.Record(game="chess", moves=["e2e4", "e7e5", "g1f3"], advice=advice)
    for event, expected in (("Club", 0.5), (SELF_PLAY, 0.5 + HINDSIGHT**2 / 2)):
        kibitz.write([replace(game, event=event)], path := tmp_path / f"{event}.jsonl")
        labels = NnueTargets(DESCRIPTIONS["chess"], 9, False, 0).labels(only_table(path))
        assert labels.targets[[0, 2]] == pytest.approx([expected, 1])


def with_worth_of_an_advanced_king(seed):
    """Scores that no piece's usual value explains."""
    record, evals = (
        random_record("chess", seed, 80, start="4k3/pppp4/8/8/8/8/4PPPP/4K3 w - - 0 1"),
        [],
    )
    board = start_board(record)
    for move in record.moves:
        board.play(board.parse(move))
        ranks = board.position().split()[0].split("/")
        white, black = (next(at for at, rank in enumerate(ranks) if king in rank) for king in "Kk")
        evals.append(200 * (7 - white - black))
    return replace(record, evals=evals)


def test_it_learns_what_the_scores_say(tmp_path):
    kibitz.write(map(with_worth_of_an_advanced_king, range(300)), path := tmp_path / "games.jsonl")
    kibitz.train(path, tmp_path / "m.kibitz", arch="nnue", epochs=8, channels=64)
    model = kibitz.load(tmp_path / "m.kibitz")
    starts = ["4k3/pppp4/8/8/6K1/8/4PPPP/8 w - - 0 1", "8/pppp4/8/1k6/8/8/4PPPP/4K3 w - - 0 1"]
    ahead, behind = model.evaluator.log_odds(model.encoding.encode([model.board(start=each) for each in starts]))  # fmt: skip
    assert ahead > 0.5 > -0.5 > behind
    assert (model.heads, model.info["play"]["mode"]) == (["value"], "alphabeta")


def test_it_learns_where_the_players_put_their_pieces(tmp_path):
    """They all draw, and push the a-pawn soon after the opening."""

    def game(seed):
        board, moves, choose = board_after("chess"), [], random.Random(seed).choice
        for _ in range(18):
            legal = legal_texts(board)
            pushes = [each for each in legal if each in ("a2a3", "a7a6")]
            others = [each for each in legal if each[0] != "a"]
            is_time = board.ply > 7 + seed % 6
            moves += board.play_all([board.parse(choose(is_time * pushes or others or legal))])
            if board.outcome():
                break
        return kibitz.Record(game="chess", moves=moves, winner="draw")

    kibitz.write(map(game, range(300)), path := tmp_path / "games.jsonl")
    model, board = (
        kibitz.train(path, arch="nnue", epochs=10, channels=64),
        board_after("chess", "e4 e5"),
    )
    after = [board.after(move) for move in board.legal_moves()]
    best = board.legal_moves()[model.evaluator.log_odds(model.encoding.encode(after)).argmin()]
    assert board.text(best) == "a2a3"


@pytest.mark.parametrize("as_gpu", [False, True])
def test_a_teachers_shares_outweigh_the_moves_played(as_gpu, tmp_path, monkeypatch):
    """The moves are random, and the teacher would always push the a-pawn, or else the h-pawn."""
    monkeypatch.setattr(devices, "is_accelerator", lambda device: as_gpu or device.type != "cpu")

    def advised(seed):
        record, board, advice = random_record("chess", seed, 16), board_after("chess"), []
        for move in record.moves:
            shares = {"h2h3": 0.3, "h7h6": 0.3, "a2a3": 0.7, "a7a6": 0.7}
            moves = {each: share for each, share in shares.items() if each in legal_texts(board)}
            advice.append({"score": 0, "moves": moves})
            board.play(board.parse(move))
        return replace(record, advice=advice)

    kibitz.write(map(advised, range(300)), path := tmp_path / "games.jsonl")
    model = kibitz.train(path, arch="nnue", epochs=10, channels=64)
    board = board_after("chess", "e4 e5")
    after = model.encoding.encode([board.after(move) for move in board.legal_moves()])
    ranked = np.array(board.legal_moves())[model.evaluator.log_odds(after).argsort()]
    assert list(map(board.text, ranked[:2].tolist())) == ["a2a3", "h2h3"]


def test_a_widened_evaluator_starts_with_the_same_scores_and_uses_its_new_units(
    tmp_path, tiny_model
):
    base, games = (
        kibitz.load(tiny_model("chess", "nnue")),
        write_games(tmp_path / "a.jsonl", "chess", 8),
    )
    wide = Nnue("chess", 192)
    wide.start_from(torch.tensor(base.evaluator.rows), torch.tensor(base.evaluator.heads))
    network = Network("chess", *(each.numpy().ravel() for each in wide.quantised(wide.rows())))
    inputs = base.encoding.encode(list(boards_of(random_record("chess", 0))))
    arrays = inputs.arrays(base.evaluator.input_names)
    assert network.log_odds(**arrays).tolist() == base.evaluator.log_odds(inputs).tolist()
    trained = kibitz.train(games, from_model=base, channels=192, samples=20_000, checks=1).evaluator
    assert trained.rows.shape[1] == 192 and trained.heads[..., 64:].any()


def test_choices_go_on_from_any_step(tmp_path, monkeypatch):
    monkeypatch.setattr(choices, "_DRAWS_PER_LOAD", 12)
    network = kibitz.load("chess-nnue").evaluator.network
    with as_dataset(
        write_games(tmp_path / "games.jsonl", "chess", 30), kibitz.Filters()
    ) as dataset:
        data = TrainingSet(dataset, kibitz.Filters())

        def scores(first):
            batches = islice(choices.choice_batches(data, 4, 0, first), 8 - first)
            return [each.samples.forward(network, each.numbers).tolist() for each in batches]

        assert scores(4) == scores(0)[4:] != scores(0)[:4]


@pytest.mark.parametrize(
    ("game", "setup"),
    [
        ("chess", {"rules": "chess960", "start": "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1"}),
        ("shogi", {"start": "lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1"}),
        ("gomoku", {"rules": "renju", "size": 11}),
    ],
)  # fmt: skip
def test_results_alone_give_an_engine_and_say_how_to_do_better(game, setup, tmp_path, caplog):
    games = write_games(tmp_path / "games.jsonl", game, 60, **setup)
    with caplog.at_level(logging.WARNING):
        model = kibitz.train(games, arch="nnue", channels=64)
    assert f"generate {game}-nnue --label" in caplog.text
    assert kibitz.match(model, "random", games=2, nodes=2000, opening_plies=0).score == 1


def test_a_corpus_larger_than_the_window_gives_every_position_and_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr("kibitz.data.dataset.GROUP_GAMES", 16)
    with as_dataset(
        write_games(tmp_path / "games.jsonl", "chess", 80), kibitz.Filters()
    ) as dataset:
        data = TrainingSet(dataset, kibitz.Filters())
        targets = NnueTargets(data.game, 1, True, data.positions)
        whole = len(window.Window.of(data.games_in(data.groups), targets))
        monkeypatch.setattr(window, "WINDOW_BYTES", 30_000)

        def epoch(start):
            for part, runs, cursor in window.position_batches(data, targets, 64, 0, start):
                if cursor.epoch:
                    return
                yield len(part), part.take(runs).labels.targets.tolist(), cursor

        batches = list(epoch(Cursor()))
        assert (
            max(size for size, _, _ in batches) < whole == sum(len(each) for _, each, _ in batches)
        )
        stop = random.Random(0).randrange(len(batches) // 2, len(batches) - 1)
        assert list(epoch(batches[stop][2])) == batches[stop + 1 :]


def test_the_same_seed_gives_the_same_file_and_from_goes_on(tiny_model, tmp_path):
    games = write_games(tmp_path / "games.jsonl", "gomoku", 60)
    base = kibitz.load(tiny_model("gomoku", "nnue"))
    one, other = (kibitz.train(games, from_model=base, samples=300, lr_scale=0.1) for _ in "ab")
    assert one.file == other.file
    assert np.abs(one.evaluator.rows - base.evaluator.rows).max() <= 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"channels": 100}, "multiple of 64"),
        ({"blocks": 2}, "takes no --blocks"),
        ({"balance": True}, "imitating people"),
        ({"from_model": "chess"}, "is not an nnue"),
        ({"from_model": "chess-nnue", "channels": 64}, "cannot be narrowed"),
    ],
)
def test_options_that_do_not_fit_are_named(options, message, tmp_path):
    with pytest.raises(kibitz.KibitzError, match=message):
        kibitz.train(write_games(tmp_path / "games.jsonl", "chess", 30), arch="nnue", **options)


def test_games_with_nothing_to_learn_are_refused(tmp_path):
    games = write_games(tmp_path / "games.jsonl", "chess", 30, plies=10, winner=None)
    with pytest.raises(kibitz.KibitzError, match="have neither"):
        kibitz.train(games, arch="nnue")


def test_damaged_weights_are_named(tiny_model, tmp_path):
    file = kibitz.load(tiny_model("chess", "nnue")).file
    for weights in (file.weights[:-9], kibitz.load(tiny_model("shogi", "nnue")).file.weights):
        replace(file, weights=weights).write(tmp_path / "m.kibitz")
        with pytest.raises(kibitz.KibitzError, match="damaged"):
            kibitz.load(tmp_path / "m.kibitz").predict()


def test_training_on_an_evaluators_own_games_never_hands_that_evaluator_back(tmp_path):
    """Its own scores fit it best, so validation would choose it whatever the training did."""
    kibitz.generate("gomoku-nnue", games := tmp_path / "games", games=150, nodes=20)
    options = {"arch": "nnue", "from_model": "gomoku-nnue", "epochs": 2, "checks": 1}
    trained = kibitz.train(games, lr_scale=30, **options)
    assert (trained.evaluator.rows != kibitz.load("gomoku-nnue").evaluator.rows).any()
