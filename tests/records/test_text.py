"""Encodings come from the content."""

import pytest

from kibitz.records import text
from kibitz.records.limits import MAX_GAME_TEXT

PGN = '[White "{}"]\n\n1. e4 *\n\n'
NAMES = {
    "cp1252": [
        "Müller",
        "Émile",
        "Šimon",
        "Conceição",
        "O’Neil",
        "Sjöström, Åke",
        "José",
        "Lékó, Péter",
    ],
    "cp932": ["山田", "青葉一郎", "しらなみ", "サトウ", "将棋太郎 三段"],
    "gbk": ["张伟", "王小明", "黑胜", "五子棋高手", "全国公开赛 谭鑫麟 陈靖 白胜"],
    "utf-8": ["Müller", "Дубов", "山田", "♞"],
}


@pytest.mark.parametrize(
    ("encoding", "name"), [(each, name) for each in NAMES for name in NAMES[each]]
)
def test_names_survive(one, encoding, name):
    assert one(PGN.format(name).encode(encoding)).players["white"] == name


def test_lost_characters_in_names_do_not_hide_a_file(one):
    assert one(PGN.format("\ufffd" * 9)).moves == ["e2e4"]


def test_a_trail_byte_that_looks_like_a_backslash(one):
    assert one("(;GM[4]PB[十段の能]PW[b];B[hh])".encode("cp932")).players == {
        "black": "十段の能",
        "white": "b",
    }


def test_a_declared_encoding_is_believed_if_it_fits(one):
    assert one("(;CA[windows-1251]PB[Иванов];B[hh])".encode("cp1251")).players["black"] == "Иванов"
    assert one("(;CA[UTF-8]PB[王小明];B[hh])".encode("gbk")).players["black"] == "王小明"


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp", "utf-16-le", "utf-16-be"])
def test_japanese_moves(one, encoding):
    assert one("先手：青葉\n\n▲７六歩△３四歩\n".encode(encoding)).moves == ["7g7f", "3c3d"]


def test_joined_files_may_mix_encodings(read):
    games, _ = read(PGN.format("Müller").encode("cp1252") + PGN.format("Дубов").encode("utf-8-sig"))
    assert [game.players["white"] for game in games] == ["Müller", "Дубов"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp932"])
def test_characters_and_line_ends_across_blocks(read, monkeypatch, encoding):
    monkeypatch.setattr(text, "BLOCK", 250)
    game = PGN.format("青葉一郎").replace("\n", "\r\n")
    games, report = read((game * 200 + "1. e4 e4 *").encode(encoding))
    assert [each.players["white"] for each in games] == ["青葉一郎"] * 200
    assert report.problems[0].line == 801


@pytest.mark.parametrize(
    ("good", "opening", "closing"),
    [
        (PGN.format("a"), '[Event "Huge"]\n1. e4 {', "} *\n\n"),
        ("V2.2\nPI\n+\n+7776FU\n%TORYO\n/\n", "V2.2\nPI\n+\n'", "\n/\n"),
        ("手合割：平手\n1 ７六歩(77)\n", "手合割：平手\n*", "\n1 ２六歩(27)\n"),
        ("(;GM[4];B[hh])\n", "(;GM[4]C[", "])\n"),
        ("black h8 i9\n", "black h8 ", "\n"),
    ],
    ids=["pgn", "csa", "kif", "sgf", "move text"],
)
def test_an_oversized_game_is_refused_and_the_rest_is_read(read, good, opening, closing):
    games, report = read(
        good * 2 + opening + "x" * (MAX_GAME_TEXT + 3 * text.BLOCK) + closing + good * 2
    )
    assert len(games) == 4
    assert ["over the limit" in problem.reason for problem in report.problems] == [True]
