"""The tool that runs Stockfish's network must give the scores that Stockfish itself does."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import random_record

from kibitz._core import Samples
from kibitz.records.record import boards_of

#: Stockfish 15.1 prints this many of its network's units as one pawn.
PAWN = 361


def test_stockfishs_network_gives_stockfishs_evaluation(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "tools")
    from teacher_networks import Stockfish

    if not (program := shutil.which("stockfish") or shutil.which("/usr/games/stockfish")):
        pytest.skip("Stockfish is not installed")
    samples, boards = Samples("chess"), []
    for seed in range(6):
        game = boards_of(random_record("chess", seed, 300))
        moves = np.array(game[-1].history, np.uint16)
        games = [(None, None, None)], moves, [len(moves)], np.ones(len(moves), bool)
        boards += [game[ply] for ply in samples.add_positions(games).tolist()]
    commands = ["export_net own.nnue", *(f"position fen {x.position()}\neval" for x in boards)]
    said = subprocess.check_output([program], input="\n".join(commands), cwd=tmp_path, text=True)
    if not said.startswith("Stockfish 15.1"):
        pytest.skip("this Stockfish has another network")

    monkeypatch.setattr(Stockfish, "_SCALES", (PAWN, PAWN))
    own = Stockfish(tmp_path / "own.nnue", torch.device("cpu")).log_odds(samples)
    for_white = own * [1 if board.turn == "white" else -1 for board in boards]
    expected = np.array(re.findall(r"NNUE evaluation +(\S+) \(white", said), float)
    assert len(boards) > 200 and for_white == pytest.approx(expected, abs=0.011)
