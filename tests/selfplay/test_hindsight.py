from dataclasses import replace

import pytest

from kibitz._core import Board
from kibitz.games import GAMES
from kibitz.records.record import record_of
from kibitz.selfplay.hindsight import with_hindsight

GOMOKU = GAMES["gomoku"]


def seen_again(scores, winner):
    advice = [{"score": score, "moves": {}} for score in scores]
    record = replace(record_of(Board("gomoku")), advice=advice, winner=winner)
    return [each["score"] for each in with_hindsight(record, "black", 0.5).advice]


@pytest.mark.parametrize(("winner", "sign"), [("black", 1), ("white", -1), ("draw", 0)])
def test_a_result_fades_backwards_and_changes_sides(winner, sign):
    values = [sign * each for each in (1 / 8, -1 / 4, 1 / 2)]
    assert seen_again([0, 0, 0], winner) == list(map(GOMOKU.centipawns, values))


def test_a_proof_stands_whatever_the_result():
    assert seen_again([0, 99_995], "white") == [GOMOKU.centipawns(-1 / 2), 99_995]
