import re
import sys

import pytest
from talking import talking

from kibitz.cli import start
from kibitz.games import GAMES
from kibitz.protocols.engine.bench import bench


def total_nodes(said):
    return int(re.fullmatch(r"(\d+) nodes \d+ nps", said[-1])[1])


def benched(player, depth):
    bench(player, depth, (said := []).append)
    return total_nodes(said)


@pytest.mark.parametrize("game", GAMES)
def test_the_count_of_nodes_is_fixed_and_grows_with_the_depth(game):
    player = f"{game}-nnue"
    assert benched(player, "2") < benched(player, "4") == benched(player, "4")


def test_a_bundled_program_takes_bench_as_an_argument(monkeypatch, capfd):
    monkeypatch.setattr(sys, "argv", ["kibitz-chess", "bench", "3"])
    start.chess()
    assert total_nodes(capfd.readouterr().out.splitlines()) == benched("chess-nnue", "3")


def test_bench_may_come_before_or_after_the_handshake():
    with talking("chess-nnue") as ask:
        assert ask("bench deep") == ["bench takes a depth from 1 to 200, or nothing."]
        ask("uci", until="uciok")
        assert ask("bench 0")[0].startswith("info string bench takes")
        said = ask("go infinite", "bench 3", "isready", until="readyok")
    assert sum(line.startswith("bestmove") for line in said) == 1
    assert total_nodes(said[:-1]) == benched("chess-nnue", "3")
