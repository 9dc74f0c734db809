import json
import signal
from dataclasses import replace

import numpy as np
import pytest
import torch
from helpers import board_after, random_record, write_games

import kibitz
from kibitz import Filters, KibitzError
from kibitz.nets.rows import sum_rows
from kibitz.training import loop
from kibitz.training.budget import Budget
from kibitz.training.muon import Muon
from kibitz.training.sizing import choose_size

SMALL = {"batch_size": 32, "channels": 8, "threads": 2}


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return write_games(tmp_path_factory.mktemp("games") / "games.jsonl", "chess", 100)


def greedy_record(seed):
    """Both sides capture whenever they can, and the higher rating wins."""
    rng, board, moves = np.random.default_rng(seed), board_after("chess"), []
    while board.ply < 40 and not board.outcome():
        legal = board.legal_moves()
        moves += board.play_all(
            [int(rng.choice([move for move in legal if "x" in board.notation(move)] or legal))]
        )
    ratings = {"white": 2000, "black": 1000} if seed % 2 else {"white": 1000, "black": 2000}
    return kibitz.Record(
        game="chess", moves=moves, ratings=ratings, winner=max(ratings, key=ratings.get)
    )


def test_it_learns_moves_and_results(tmp_path):
    kibitz.write(map(greedy_record, range(300)), tmp_path / "games.jsonl")
    model = kibitz.train(tmp_path / "games.jsonl", epochs=1.5, **SMALL)
    scores = model.report.validation
    assert scores.top1 > 3 * scores.baseline
    assert scores.result_accuracy > scores.baseline_result_accuracy + 0.15
    assert model.predict("e4 d5").moves[0].move == "e4d5"
    assert model.predict(rating=2000).win > model.predict(rating=1000).win + 0.2


def test_a_stopped_run_resumes_to_the_very_same_model(games, tmp_path, monkeypatch):
    def run(name, stop=None, **changes):
        return kibitz.train(
            games, tmp_path / name, samples=3500, on_progress=stop, **SMALL | changes
        )

    def kill(step):
        if step.samples > 500:
            raise SystemExit

    def press_ctrl_c(step):
        samples.append(step.samples)
        if step.samples > 3000:
            signal.raise_signal(signal.SIGINT)

    straight, samples = run("straight.kibitz"), []
    assert (straight.report.samples, straight.report.interrupted) == (3500, False)

    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(SystemExit):
        run("stopped.kibitz", kill)
    assert not (tmp_path / "stopped.kibitz").exists()
    assert run("stopped.kibitz", press_ctrl_c).report.interrupted
    assert samples[0] > 500
    assert len(kibitz.load(tmp_path / "stopped.kibitz").predict().moves) == 20
    run("stopped.kibitz")

    assert (tmp_path / "stopped.kibitz").read_bytes() == (tmp_path / "straight.kibitz").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["stopped.kibitz", "straight.kibitz"]


def test_a_checkpoint_of_another_run_is_not_resumed(games, tmp_path, monkeypatch, caplog):
    def kill(step):
        seen.append(step.samples)
        if step.samples > 100:
            raise SystemExit

    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    for seed, damage in ((0, False), (1, False), (1, True)):
        if damage:
            (tmp_path / "a.kibitz.checkpoint").write_bytes(b"junk")
        seen = []
        with pytest.raises(SystemExit):
            kibitz.train(
                games, tmp_path / "a.kibitz", samples=999, seed=seed, on_progress=kill, **SMALL
            )
        assert seen[0] <= 32
    assert "other records or settings" in caplog.text
    assert "damaged" in caplog.text


def test_test_games_are_dropped_however_turned_and_scored_unfiltered(tmp_path):
    records = [random_record("gomoku", seed, 6, size=9) for seed in range(40)]
    flipped = [
        replace(each, moves=[f"{move[0]}{10 - int(move[1])}" for move in each.moves])
        for each in records
    ]
    kibitz.write(records, tmp_path / "all.jsonl")
    kibitz.write(flipped[:15], tmp_path / "a.sgf")
    kibitz.write(flipped[15:30], tmp_path / "b.sgf")
    kibitz.prepare(tmp_path / "all.jsonl", tmp_path / "set")
    tests = [tmp_path / "a.sgf", tmp_path / "b.sgf"]
    report = kibitz.train(
        tmp_path / "set", minutes=0.005, test=tests, filters=Filters(min_ply=4), **SMALL
    ).report
    assert report.games + (report.validation.games if report.validation else 0) == 10
    assert (report.positions, report.test.positions) == (2 * report.games, 180)
    assert report.test.result_accuracy is None
    json.dumps(report.as_dict(), allow_nan=False)
    with pytest.raises(KibitzError, match="all test games"):
        kibitz.train(tmp_path / "set", test=tmp_path / "all.jsonl")


def test_a_run_that_learns_by_heart_keeps_its_best_weights(tmp_path, caplog):
    games = write_games(tmp_path / "games.jsonl", "chess", 60, plies=12)
    kibitz.train(games, epochs=12, **SMALL)
    assert "by heart" in caplog.text


def test_a_loss_that_is_not_finite_stops_the_run(games, tmp_path):
    with pytest.raises(KibitzError, match="lower --learning-rate"):
        kibitz.train(games, tmp_path / "a.kibitz", samples=2000, learning_rate=1e20, **SMALL)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output": "missing/a.kibitz"}, "does not exist"),
        ({"output": "."}, "is a folder"),
        ({"output": "notes.txt"}, "not a model"),
        ({"minutes": 1, "samples": 5}, "only one"),
        ({"samples": 0}, "--samples"),
        ({"minutes": float("nan")}, "--minutes"),
        ({"seed": -1}, "--seed"),
        ({"device": "tpu"}, "not available"),
        ({"arch": "magic"}, "no architecture"),
    ],
)
def test_mistakes_are_refused_before_anything_is_read(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(KibitzError, match=message):
        kibitz.train("no such records", **options)


def test_bf16_trains_where_the_cpu_has_it(games, monkeypatch):
    monkeypatch.setattr("kibitz.training.learner.has_native_bf16", lambda _: True)
    assert np.isfinite(kibitz.train(games, samples=64, **SMALL).report.validation.log_loss)


def test_the_network_grows_with_budget_and_corpus():
    def weight(budget, positions, seconds_a_sample=None):
        size = choose_size(budget, positions, seconds_a_sample and (lambda _: seconds_a_sample))
        return size.blocks * size.channels**2

    assert weight(Budget(None, 10**5), 10**9) < weight(Budget(None, 10**7), 10**9)
    assert weight(Budget(None, 10**7), 10**4) < weight(Budget(None, 10**7), 10**9)
    assert weight(Budget(300, None), 10**9, 1e-3) < weight(Budget(300, None), 10**9, 1e-5)


def test_the_fast_gather_has_pytorchs_gradient():
    table, indices = (
        torch.randn(50, 4, requires_grad=True),
        torch.randint(45, (300, 3), dtype=torch.int32),
    )
    weights = torch.randn(300, 4)
    (ours,) = torch.autograd.grad((sum_rows(table, indices) * weights).sum(), table)
    (theirs,) = torch.autograd.grad((table[indices].sum(1) * weights).sum(), table)
    assert torch.allclose(ours, theirs, atol=1e-4)


@pytest.mark.parametrize("shape", [(8, 4, 3, 3), (12, 5)])
def test_a_muon_step_is_nearly_orthogonal(shape):
    weight = torch.zeros(shape, requires_grad=True)
    weight.grad = 1e-3 * torch.randn(shape, generator=torch.Generator().manual_seed(0))
    Muon([weight], lr=1).step()
    singular = torch.linalg.svdvals(weight.detach().flatten(1))
    assert 0.6 < singular.min() <= singular.max() < 1.3
    assert (weight * weight.grad).sum() < 0
