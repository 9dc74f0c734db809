"""The rules that engines get wrong."""

import random

import pytest
from helpers import GAMES, board_after, legal_texts

from kibitz._core import Board, MoveError


def verdict(board):
    outcome = board.outcome()
    return outcome and (outcome.winner, outcome.ending)


@pytest.mark.parametrize("game", GAMES)
def test_only_the_legal_codes_are_allowed_and_undo_restores(game):
    rng, board, positions = random.Random(1), Board(game), []
    while board.ply < 120 and not board.outcome():
        if board.ply % 20 == 19:
            assert [code for code in range(1 << 16) if board.allows(code)] == sorted(
                board.legal_moves()
            )
        positions.append(board.position())
        board.play(rng.choice(board.legal_moves()))
    for position in reversed(positions):
        board.undo()
        assert board.position() == position
    with pytest.raises(MoveError):
        board.play(0xFFFF)


def test_chess_repetition_is_the_third_occurrence():
    shuffle = "g1f3 g8f6 f3g1 f6g8 "
    assert verdict(board_after("chess", shuffle + "g1f3 g8f6 f3g1")) is None
    assert verdict(board_after("chess", shuffle * 2)) == ("draw", "repetition")


def test_lost_castling_rights_make_a_new_position():
    moves = "e2e4 e7e5 " + "e1e2 e8e7 e2e1 e7e8 " * 2
    assert verdict(board_after("chess", moves)) is None


def test_mate_comes_before_the_fifty_move_rule():
    start = "7k/8/6K1/8/8/8/8/R7 w - - 99 80"
    assert verdict(board_after("chess", "a1a8", start=start)) == ("white", "checkmate")
    assert verdict(board_after("chess", "a1a7", start=start)) == ("draw", "fifty-moves")


def test_stale_castling_rights_do_not_make_chess960():
    board = Board("chess", "r3k2r/8/8/8/8/8/8/R2K3R w KQkq - 0 1")
    assert (board.rules, board.start) == (None, "r3k2r/8/8/8/8/8/8/R2K3R w kq - 0 1")


def test_nifu_counts_only_own_unpromoted_pawns():
    files = {
        move[2]
        for move in legal_texts(Board("shogi", "4k4/9/9/p8/9/1+P7/2P6/9/4K4 b P 1"))
        if "*" in move
    }
    assert files == set("12345689")


def test_drop_pawn_mate():
    assert "P*1b" not in legal_texts(Board("shogi", "R6gk/9/7G1/9/9/9/9/9/K8 b P 1"))
    assert "P*1b" in legal_texts(Board("shogi", "7gk/9/7G1/9/9/9/9/9/K8 b P 1"))
    with pytest.raises(MoveError, match="illegal"):
        Board("shogi", "R6gk/9/7G1/9/9/9/9/9/K8 b P 1").parse("P*1b")


def test_promotion_may_be_declined_where_the_piece_can_still_move():
    moves = legal_texts(Board("shogi", "k8/9/6P2/7N1/8L/9/9/9/K8 b - 1"))
    assert len([move for move in moves if not move.startswith("9i")]) == 10


def test_shogi_repetition_is_the_fourth_occurrence():
    shuffle = "5i5h 5a5b 5h5i 5b5a "
    assert verdict(board_after("shogi", shuffle * 2 + "5i5h 5a5b 5h5i")) is None
    assert verdict(board_after("shogi", shuffle * 3)) == ("draw", "repetition")


@pytest.mark.parametrize(
    ("start", "cycle"),
    [
        ("8k/9/9/9/7R1/9/9/9/K8 b - 1", "2e1e 1a2a 1e2e 2a1a "),
        ("8k/9/9/9/8R/9/9/9/K8 w - 1", "1a2a 1e2e 2a1a 2e1e "),
    ],
)
def test_perpetual_check_loses_whoever_completes_it(start, cycle):
    assert verdict(board_after("shogi", cycle * 3, start=start)) == ("white", "perpetual-check")


@pytest.mark.parametrize(
    ("start", "winner"),
    [
        ("+R+R+B+BKGGGG/+P+P7/9/9/9/9/9/9/4k4 b 2P 1", "black"),
        ("+R+R+B+BKGGGG/+P+P7/9/9/9/9/9/9/4k4 b P 1", None),
        ("4K4/9/9/9/9/9/9/+p+p7/+r+r+b+bkgggg w p 1", "white"),
        ("4K4/9/9/9/9/9/9/+p+p7/+r+r+b+bkgggg w - 1", None),
    ],
)
def test_declaration_needs_28_points_for_black_and_27_for_white(start, winner):
    assert verdict(Board("shogi", start)) == (winner and (winner, "declaration"))


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ("g8 e8 i8 k8 h9 a1 h10 c1", None),
        ("e8 a1 g8 c1 i8 e1 k8 g1", ("white", "foul")),
        ("e8 a1 f8 c1 g8 e1 i8 g1 j8 i1", ("white", "foul")),
        ("d8 c8 e8 a1 f8 c1 g8 e1 h9 g1 h10 i1 i9 k1 j10 m1", ("black", "five")),
        ("f8 a1 i8 c1 h10 e1 h11 g1 g5 i1 g6 k1 e6 m1 d5 o1", None),
        ("f8 a1 i8 c1 h10 e1 h11 g1 g5 i1 g6 k1 e6 m1", ("white", "foul")),
        ("f8 g3 i8 a1 h9 c1 h10 e1 g4 g1 g5 i1 g6 k1 g7 m1", None),
    ],
)
def test_renju_judges_h8(moves, expected):
    assert verdict(board_after("gomoku", f"{moves} h8", rules="renju")) == expected


@pytest.mark.parametrize(
    ("rules", "expected"), [("freestyle", ("black", "five")), ("standard", None)]
)
def test_overline(rules, expected):
    assert (
        verdict(board_after("gomoku", "e8 a1 f8 c1 g8 e1 i8 g1 j8 i1 h8", rules=rules)) == expected
    )


@pytest.mark.parametrize(
    ("game", "setup", "cause"),
    [
        ("chess", {"start": "8/8/8/8/8/8/8/8 w - - 0 1"}, "bad FEN"),
        ("chess", {"start": "4k3/8/8/8/8/8/8/4K3"}, "who is to move"),
        ("chess", {"start": "kBQQQQQQ/BR5Q/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1"}, "material"),
        ("shogi", {"start": "4k4/9/9/9/9/9/9/9/4K4 b 19P 1"}, "bad SFEN"),
        ("shogi", {"start": "4k4/9/9/9/4P4/4P4/9/9/4K4 b - 1"}, "two pawns"),
        ("shogi", {"start": "P3k4/9/9/9/9/9/9/9/4K4 b - 1"}, "never move"),
        ("shogi", {"start": "4k4/9/9/9/4R4/9/9/9/4K4 b - 1"}, "in check"),
        ("gomoku", {"size": 8}, "outside 9 to 22"),
        ("gomoku", {"size": 23}, "outside 9 to 22"),
        ("gomoku", {"size": 1000}, "no board"),
        ("gomoku", {"rules": "caro"}, "unknown"),
    ],
)
def test_impossible_setups_are_refused(game, setup, cause):
    with pytest.raises(ValueError, match=cause):
        Board(game, **setup)
