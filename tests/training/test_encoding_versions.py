from dataclasses import replace

import numpy as np
from helpers import write_games

import kibitz
from kibitz.data.encodings import ENCODINGS
from kibitz.inputs.tactics import Tactics


class Later(Tactics):
    version = 2

    def shapes(self):
        return (shapes := super().shapes()) | {"globals": shapes["globals"] + 1}

    def _encode(self, boards):
        inputs = super()._encode(boards)
        return replace(inputs, globals=np.pad(inputs.globals, [(0, 0), (1, 0)]))


def test_a_new_version_stands_beside_the_old(tiny_model, tmp_path, monkeypatch):
    old, games = tiny_model("chess"), write_games(tmp_path / "games.jsonl", "chess", 20)
    before = kibitz.load(old).predict("e4")
    monkeypatch.setitem(ENCODINGS, ("tactics", 2), Later)
    assert kibitz.load(old).predict("e4") == before
    for base, version in ((None, 2), (old, 1)):
        kibitz.train(games, path := tmp_path / f"{version}.kibitz", samples=64, from_model=base)
        model = kibitz.load(path)
        assert model.info["encoding"] == {"name": "tactics", "version": version}
        assert len(model.predict("e4").moves) == 20
