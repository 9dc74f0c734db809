"""Stockfish's first impression of the quiet positions in chess games.

`generate` asks an engine about each position and waits for the answer. Stockfish can be given
thousands at once, and the evaluator needs only the quiet half, which makes this six times as fast.
"""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from kibitz._core import Samples
from kibitz.records.advice import Advice
from kibitz.records.record import Record, records_of, start_board
from kibitz.records.table import per_ply
from kibitz.training.nnue.window import add_games

#: Version 15.1 has smaller centipawns than those that scored Lichess's games.
SCALE = 1.8
MATE = 100_000
#: Earlier positions are nearly all repeats.
FIRST_PLY = 8
_ANSWER = re.compile(r"score (cp|mate) (-?\d+).*\nbestmove")


def labelled(table: pa.Table) -> Iterator[Record]:
    wanted = per_ply(table, "chosen", True)
    is_quiet = np.zeros_like(wanted)
    is_quiet[add_games(Samples("chess"), table, wanted)] = True
    records, flags, asked, lines = list(records_of(table)), iter(is_quiet), [], []
    advice: list[list[Advice | None]] = [[None] * len(record.moves) for record in records]
    for number, record in enumerate(records):
        board = start_board(record)
        lines.append(f"setoption name UCI_Chess960 value {str(board.rules == 'chess960').lower()}")
        for ply, move in enumerate(record.moves):
            if next(flags) and ply >= FIRST_PLY:
                asked.append((number, ply))
                lines += [f"position fen {board.position()}", "go depth 1"]
            board.play(board.parse(move))
    # An option waits for the search before it, which the end of the input would cut short.
    text = "\n".join([*lines, "setoption name Hash value 1", ""])
    done = subprocess.run(["stockfish"], input=text, capture_output=True, text=True, check=True)
    for (number, ply), (kind, value) in zip(asked, _ANSWER.findall(done.stdout), strict=True):
        score = round(int(value) * SCALE) if kind == "cp" else MATE * int(np.sign(int(value)))
        advice[number][ply] = Advice(score=score, moves={})
    return (replace(record, advice=each) for record, each in zip(records, advice, strict=True))
