"""Personal bots of format version 1. Their books hold position keys, which must never change."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import kibitz

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "bots.json").read_text("utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_bot_still_knows_its_openings(name):
    bot = kibitz.load(HERE / name)
    bookless = kibitz.Model(replace(bot.file, book=None), name)
    assert bot.info["person"] == EXPECTED[name]["person"]
    for asked in EXPECTED[name]["book"]:
        found, guessed = (dict(each.predict(asked["moves"]).moves) for each in (bot, bookless))
        assert found[asked["move"]] == pytest.approx(asked["probability"], abs=1e-4)
        assert found[asked["move"]] > 2 * guessed[asked["move"]]
