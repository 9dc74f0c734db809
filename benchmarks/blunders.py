"""Counts the blunders of shogi or gomoku reviews that other engines confirm in a second's search.

uv run benchmarks/blunders.py CORPUS GAME ENGINE... [--blunders N] [--records PATH]

Each ENGINE is a player, such as cmd:gpsusi,BookDepth=0,Thread=1 or cmd:PATH for Rapfi.
"""

import argparse
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from reviews import REAL, share

import kibitz
from kibitz._core import Board
from kibitz.analysis.judging.judge import Judge, SearchEffort, at_the_end
from kibitz.analysis.judging.panel import panel_of
from kibitz.games import forced_outcome
from kibitz.records.record import boards_of

RECORDS = {"shogi": "shogi/test-wars", "gomoku": "gomoku/test/human-2020.renju.xz"}
RULES = {"gomoku": "renju"}


def blunders(records: Path, game: str) -> Iterator[list[Board]]:
    """Yield the boards before and after each move that a review calls a blunder."""
    model = kibitz.load(game).on_one_thread
    for record in kibitz.read(records, filters=kibitz.Filters(rules=RULES.get(game))):
        boards, moves = boards_of(record), kibitz.review(record, model).moves
        yield from (
            list(boards[each.ply - 1 : each.ply + 1]) for each in moves if each.label == "blunder"
        )


def loss(judge: Judge, boards: list[Board]) -> float:
    before, after = (
        at_the_end(over.winner, each)
        if (over := forced_outcome(each))
        else judge.opinion(each, SearchEffort.BRIEF)
        for each in boards
    )
    return before.score - (1 - after.score)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("game", choices=RECORDS)
    parser.add_argument("engines", nargs="+")
    parser.add_argument("--blunders", type=int, default=200)
    parser.add_argument("--records")
    options = parser.parse_args()
    path = options.corpus / (options.records or RECORDS[options.game])
    found = list(islice(blunders(path, options.game), options.blunders))
    for engine in options.engines:
        with panel_of(engine, kibitz.load(options.game), found[0][0], movetime=1) as panel:
            real = [each >= REAL for each in panel.map(loss, found)]
        print(f"Blunders that lose {REAL} according to {engine}: {share(real)}", flush=True)
