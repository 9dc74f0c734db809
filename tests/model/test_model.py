import csv
import json
import math
import subprocess
import sys
import zipfile
from collections import Counter

import numpy as np
import pytest
from helpers import GAMES, board_after, legal_texts, random_record, write_games

import kibitz
from kibitz import KibitzError


@pytest.mark.parametrize("game", GAMES)
def test_a_prediction_covers_the_legal_moves(tiny_model, game):
    model, moves = kibitz.load(tiny_model(game)), random_record(game, 999, 9).moves
    prediction = model.predict(moves, rating=1500)
    assert sorted(each.move for each in prediction.moves) == legal_texts(
        board_after(game, " ".join(moves))
    )
    probabilities = [each.probability for each in prediction.moves]
    assert probabilities == sorted(probabilities, reverse=True)
    assert sum(probabilities) == pytest.approx(1, abs=1e-4)
    assert prediction.win + prediction.draw + prediction.loss == pytest.approx(1)
    in_batch = model.predict_batch([[], moves, moves[:3]], rating=1500)[1]
    assert dict(in_batch.moves) == pytest.approx(dict(prediction.moves), abs=1e-5)


def test_a_gomoku_model_takes_any_size_and_rules(tiny_model):
    model = kibitz.load(tiny_model("gomoku"))
    assert [len(model.predict("e5", size=size).moves) for size in (9, 22)] == [80, 483]
    double_four = "e8 a1 g8 c1 i8 e1 k8 g1"
    assert "h8" in dict(model.predict(double_four).moves)
    assert "h8" not in dict(model.predict(double_four, rules="renju").moves)


def test_ratings_that_training_never_saw_change_nothing(tiny_model):
    model = kibitz.load(tiny_model("shogi"))
    assert model.predict(rating=2400) == model.predict()


def test_finished_games_and_forced_moves(tiny_model):
    model = kibitz.load(tiny_model("chess"))
    assert model.predict("f3 e5 g4 Qh4#") == kibitz.Prediction([], 0, 0, 1)
    assert model.predict("e4 f6 Qh5+").moves == [("g7g6", 1)]


def test_scores_agree_with_predictions_one_by_one(tiny_model, tmp_path):
    model, path = (
        kibitz.load(tiny_model("gomoku")),
        write_games(tmp_path / "a.jsonl", "gomoku", 6, 500, plies=7),
    )
    kibitz.write([*kibitz.read(path), random_record("gomoku", 0, 5, size=9)], path)
    scores = kibitz.evaluate(model, [path, path], per_position=tmp_path / "rows.csv")

    ranks, losses, near, results, choices, surplus = [], [], [], [], [], Counter()
    for game in [*kibitz.read(path)] * 2:
        for ply, move in enumerate(game.moves):
            prediction = model.predict(game.moves[:ply], size=game.size)
            ranked = [each.move for each in prediction.moves]
            ranks.append(ranked.index(move))
            losses.append(-math.log(dict(prediction.moves)[move]))
            near.append(
                abs(ord(ranked[0][0]) - ord(move[0])) <= 1
                and abs(int(ranked[0][1:]) - int(move[1:])) <= 1
            )
            choices.append(len(ranked))
            if game.winner in ("black", "white"):
                results.append(
                    (prediction.win > prediction.loss)
                    == (game.winner == ("black", "white")[ply % 2])
                )
                chance = prediction.win / (prediction.win + prediction.loss)
                surplus[int(10 * chance)] += (game.winner == ("black", "white")[ply % 2]) - chance
    assert scores.result_calibration == pytest.approx(
        sum(map(abs, surplus.values())) / len(results), abs=1e-4
    )
    assert (scores.games, scores.positions) == (14, len(ranks))
    assert (scores.top1, scores.top3) == (
        np.mean(np.array(ranks) < 1),
        np.mean(np.array(ranks) < 3),
    )
    assert (scores.around1, scores.result_accuracy) == (np.mean(near), np.mean(results))
    assert scores.log_loss == pytest.approx(np.mean(losses), abs=1e-4)
    assert scores.baseline == pytest.approx(np.mean(1 / np.array(choices)))
    assert scores.top1_low <= scores.top1 <= scores.top1_high
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    assert [row["move"] for row in rows] == [
        move for game in kibitz.read(path) for move in game.moves
    ] * 2
    assert (rows[-1]["game"], rows[-1]["ply"]) == ("14", "5")


def test_records_of_another_game_are_refused(tiny_model, tmp_path):
    with pytest.raises(KibitzError, match="no chess games here, only shogi"):
        kibitz.evaluate(tiny_model("chess"), write_games(tmp_path / "a.csa", "shogi", 2))


def rewritten(source, target, **replacements):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, replacements.get(name.split(".")[0], old.read(name)))
    return target


def test_files_that_cannot_be_used_say_why(tiny_model, tmp_path):
    good, bad = tiny_model("chess"), tmp_path / "bad.kibitz"
    info = kibitz.load(good).info
    for change in ({"format_version": 2}, {"encoding": {**info["encoding"], "version": 2}}):
        with pytest.raises(KibitzError, match="newer kibitz"):
            kibitz.load(rewritten(good, bad, manifest=json.dumps(info | change)))
    for change in (
        {"manifest": "[]"},
        {"graph": "junk"},
        {"graph": kibitz.load(tiny_model("chess", "lstm")).file.graph},
        *({"manifest": json.dumps(info | {part: {}})} for part in ("architecture", "training")),
    ):
        with pytest.raises(KibitzError, match="damaged"):
            kibitz.load(rewritten(good, bad, **change)).predict()
    bad.write_bytes(good.read_bytes()[:-50])
    with pytest.raises(KibitzError, match="damaged"):
        kibitz.load(bad)


def test_a_bundled_name_yields_to_a_file(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr("kibitz.model.bundled.FOLDER", tiny_model("chess").parent)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "default").mkdir()
    assert kibitz.load("default").game == "chess"
    (tmp_path / "default").rmdir()
    kibitz.load(tiny_model("shogi")).save("default")
    assert kibitz.load("default").game == "shogi"


def test_a_model_holds_no_paths_of_its_machine(tiny_model):
    assert b".py" not in zipfile.ZipFile(tiny_model("chess")).read("graph.onnx")


def test_playing_never_imports_pytorch(tiny_model):
    script = (
        "import sys, kibitz\n"
        "assert 'numpy' not in sys.modules\n"
        "kibitz.match(sys.argv[1], 'random', games=1)\n"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, tiny_model("gomoku")], check=True)
