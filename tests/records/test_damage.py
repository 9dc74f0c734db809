"""A file cut or garbled at any byte crashes nothing, and loses no game before the damage."""

import json
import random

import pytest
from helpers import CASES, random_record

import kibitz


def written(game, suffix):
    def parts(folder):
        for seed in range(3):
            record = random_record(
                game, seed, 5, winner="white", players={"black": "青葉"}, comments=["ok"]
            )
            kibitz.write([record], folder / f"part.{suffix}")
            yield (folder / f"part.{suffix}").read_bytes() + {"csa": b"/\n", "pgn": b"\n"}.get(
                suffix, b""
            )

    return parts


def repeated(text):
    return lambda _: [text.encode()] * 3


FILES = {
    "pgn": written("chess", "pgn"),
    "csa": written("shogi", "csa"),
    "kif": written("shogi", "kif"),
    "kifu": written("shogi", "kifu"),
    "sgf": written("gomoku", "sgf"),
    "jsonl": written("gomoku", "jsonl"),
    "ki2": repeated("先手：a\n▲７六歩 △３四歩 ▲２二角成\nまで3手で先手の勝ち\n"),
    "jkf": repeated(
        json.dumps(json.loads((CASES / "shogi/jkf_with_fork.jkf").read_bytes()), ensure_ascii=False)
        + "\n"
    ),
    "usi": repeated("startpos moves 7g7f 3c3d 8h2b+\n"),
    "psq": repeated("Piskvorky 15x15, 11:11, 0\n8,8,0\n10,9,15\nA.zip\nB.zip\n-1\n1,Renju\n"),
    "rif": repeated('<database><game bresult="1"><move>h8 i9</move></game></database>\n'),
    "move text": repeated("black h8 i9 j10\n"),
}


@pytest.mark.parametrize("name", FILES)
def test_cut_or_garbled_at_every_byte(read, tmp_path, name):
    first, second, third = FILES[name](tmp_path)
    whole, _ = read(first + second + third)
    assert len(whole) == 3
    rng = random.Random(0)
    for at in range(len(second)):
        garbled = second[:at] + bytes([rng.choice(b'\0\n {}()[]"\\19e\x81\xff')]) + second[at + 1 :]
        for damaged in (second[:at], garbled + third):
            games, _ = read(first + damaged)
            assert [(game.moves, game.winner) for game in games[:1]] == [
                (whole[0].moves, whole[0].winner)
            ], damaged
