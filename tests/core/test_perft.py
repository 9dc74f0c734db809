"""Move counts against the published figures."""

import pytest

from kibitz._core import Board

COUNTS = [
    ("chess", None, [20, 400, 8_902, 197_281]),
    ("chess", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", [48, 2_039, 97_862, 4_085_603]),
    ("chess", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", [14, 191, 2_812, 43_238, 674_624]),
    ("chess", "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", [44, 1_486, 62_379]),
    ("chess", "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9", [21, 528, 12_189, 326_672]),
    ("shogi", None, [30, 900, 25_470, 719_731, 19_861_490]),
    ("shogi", "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w RGgsn5p 1", [207, 28_684, 4_809_015]),
    ("shogi", "R8/2K1S1SSk/4B4/9/9/9/9/9/1L1L1L3 b RBGSNLP3g3n17p 1", [593, 105_677]),
    ("gomoku", None, [225, 225 * 224, 225 * 224 * 223]),
]  # fmt: skip


@pytest.mark.parametrize(("game", "start", "counts"), COUNTS)
def test_perft(game, start, counts):
    board = Board(game, start)
    assert [board.perft(depth) for depth in range(1, len(counts) + 1)] == counts
