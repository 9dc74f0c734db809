"""Files of format version 1 must go on opening, whole. They are never made again."""

import json
from pathlib import Path

import pytest

import kibitz

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_model_gives_the_same_predictions(name):
    model, expected = kibitz.load(HERE / name), EXPECTED["models"][name]
    assert model.info.keys() >= {"game", "architecture", "data", "training"}
    for asked in expected:
        found = model.predict(asked["moves"], rating=asked["rating"])
        # Processors differ a little in int8.
        slack = 0.01 if model.architecture["precision"] == "int8" else 1e-4
        assert found.win == pytest.approx(asked["win"], abs=slack)
        likeliest = {move: dict(found.moves)[move] for move in asked["likeliest"]}
        assert likeliest == pytest.approx(asked["likeliest"], abs=slack)


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_models_weights_still_fit_its_network(name):
    import safetensors.torch

    from kibitz.training.architectures import ARCHITECTURES

    model = kibitz.load(HERE / name)
    network = ARCHITECTURES[model.architecture["name"]].network(model.architecture["arguments"])
    found = network.load_state_dict(safetensors.torch.load(model.file.weights), strict=False)
    assert (found.missing_keys, found.unexpected_keys) == ([], [])


def test_a_dataset_gives_the_same_games():
    assert [game.as_dict() for game in kibitz.read(HERE / "dataset")] == EXPECTED["dataset"]
    assert sum(map(len, kibitz.batches(HERE / "dataset"))) == EXPECTED["training_positions"]


def test_an_evaluator_gives_the_same_chances():
    games = ["", "e4 d5 exd5", "e4 e5 Ke2 Ke7 Kd3 Kf6 Qg4 h5"]
    found = kibitz.load(HERE / "nnue-chess.kibitz").predict_batch(games)
    assert [each.win for each in found] == pytest.approx([0.31215, 0.24299, 0.31712], abs=1e-4)
