import copy
import json
import pickle
import subprocess
import sys
from dataclasses import asdict, dataclass
from typing import NamedTuple

import pytest

from kibitz.games import side_name
from kibitz.language import (
    Notation,
    Voice,
    catalogue,
    joined,
    language_of,
    packed,
    phrase,
    plural,
    unpacked,
)  # fmt: skip

JAPANESE, PAWN = Voice("ja"), Notation("▲７六歩", "P-7f")


@dataclass(frozen=True)
class Holder:
    held: object


class Pair(NamedTuple):
    first: object
    second: object


def stored(value):
    return unpacked(json.loads(json.dumps(packed(value))))


@pytest.mark.parametrize(
    "carried",
    [copy.copy, copy.deepcopy, stored, lambda x: pickle.loads(pickle.dumps(x)), lambda x: asdict(Holder(x))["held"]],
)  # fmt: skip
def test_a_phrase_can_still_be_said_after_it_is_carried(carried):
    sides = [side_name("shogi", "black"), side_name("chess", "white"), PAWN]
    text = carried(joined(sides, phrase("king")))
    assert text == Voice().said(text) == "BlackkingWhiteking▲７六歩"
    assert Voice("ja", is_western=True).said(text) == "先手キング白キングP-7f"


def test_a_voice_reaches_into_every_container():
    king = phrase("king")
    said = JAPANESE.said(Holder({king: [Pair(king, (PAWN, 1, None))], "pawn": "king"}))
    assert said == Holder({"キング": [Pair("キング", ("▲７六歩", 1, None))], "pawn": "king"})
    (pair,) = said.held["キング"]
    assert type(pair.first) is type(pair.second[0]) is str


def test_a_name_is_neither_translated_nor_a_template():
    for name in ("king", "{name}", "{other} {0} {", r"\1"):
        assert JAPANESE.said(stored(phrase("<{name}>", name=name))) == f"<{name}>"


def test_a_template_that_the_catalogue_lacks_comes_out_in_english():
    counts = [stored(plural("{count} old hat", "{count} old hats", n)) for n in (0, 1, 1200)]
    assert JAPANESE.said(counts) == ["0 old hats", "1 old hat", "1,200 old hats"]


def test_the_stored_form_stays_as_it_is():
    form = {
        "$joined": [
            {"$phrase": "White", "context": "shogi"},
            {"$phrase": "{count} {move}", "many": "{count} {move}s", "values": {"move": {"$move": "e4"}, "count": 2}},
            {"$move": "▲７六歩", "western": "P-7f"},
        ],
        "separator": "",
    }  # fmt: skip
    assert Voice("ja", is_western=True).said(unpacked(form)) == "後手2 e4sP-7f"
    assert packed(unpacked(form)) == form


def test_a_users_keys_cannot_pass_for_the_stored_form():
    tags = {"$move": "e4", "$$phrase": "king", "$": {"$joined": 3}}
    assert stored(Holder((tags,))) == {"held": [tags]}


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (None, "en"), ("", "en"), ("C", "en"), ("*", "en"), ("jam", "en"), ("ja;q=0", "en"),
        ("ja_JP.UTF-8", "ja"), ("Japanese_Japan", "ja"), ("JA-jp", "ja"), ("en-US,ja", "en"),
        ("fr, en;q=0.5, ja;q=0.8", "ja"), ("ja,en-US;q=0.9", "ja"), (";;,ja;q=x", "ja"),
    ],
)  # fmt: skip
def test_the_language_that_is_asked_for(text, language):
    assert language_of(text) == language


def test_the_page_gets_contexts_in_its_keys():
    assert catalogue("en") == {}
    assert (catalogue("ja")["rook"], catalogue("ja")["shogi\x04rook"]) == ("ルーク", "飛車")


def test_english_needs_no_babel():
    code = "from kibitz import games, language; import sys; language.Voice().said(games.side_name('shogi', 'black')); sys.exit('babel' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
