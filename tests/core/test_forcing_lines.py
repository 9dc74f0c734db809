"""What the default encoding says about mates and forced wins, against independent rules."""

import random

import chess
import cshogi
import pytest
from helpers import board_after, random_record

from kibitz._core import Board, features

# Places among each game's globals.
CHESS_BEST, CHESS_MATE, CHESS_DANGER = 20, 21, 22
SHOGI_THREATENED, SHOGI_MATE = -2, -1
BY_THREES, BY_FOURS, THEIRS = 7, 8, 10


def globals_of(board):
    return features([board])["globals"]


def after(board, move, look):
    board.push(move)
    found = look(board)
    board.pop()
    return found


def mates_within(board, moves, is_mated):
    """By checks alone."""

    def wins(board):
        if is_mated(board) or moves == 1 or not board.is_check():
            return is_mated(board)
        return all(
            after(board, reply, lambda each: mates_within(each, moves - 1, is_mated))
            for reply in list(board.legal_moves)
        )

    return any(after(board, move, wins) for move in list(board.legal_moves))


def test_chess_sees_every_mate_in_one_and_invents_none():
    mates = 0
    for seed in range(12):
        ours, theirs = Board("chess"), chess.Board()
        for move in random_record("chess", seed, 150).moves:
            claimed = globals_of(ours)[CHESS_MATE]
            if claimed:
                assert mates_within(theirs, 3, chess.Board.is_checkmate), theirs.fen()
            else:
                assert not mates_within(theirs, 1, chess.Board.is_checkmate), theirs.fen()
            mates += claimed
            ours.play(ours.parse(move))
            theirs.push_uci(move)
    assert mates > 10


@pytest.mark.parametrize(
    ("fen", "place", "pawns"),
    [
        # The pawn that guards the knight is pinned.
        ("4k3/4p3/3n4/8/8/8/8/3RRK2 w - - 0 1", CHESS_BEST, 3),
        # Black threatens a knight's fork of king and rook.
        ("4k3/8/8/8/3n4/8/7P/R3K3 w - - 0 1", CHESS_DANGER, 5),
        # Taking the pawn would allow mate on the back rank.
        ("4r1k1/p4ppp/8/8/8/8/5PPP/R5K1 w - - 0 1", CHESS_BEST, 0),
    ],
)
def test_chess_tactics_beyond_one_exchange(fen, place, pawns):
    assert 5 * globals_of(Board("chess", fen))[place] == pytest.approx(pawns)


def test_shogi_mates_and_threats_are_real():
    def is_mated(board):
        return not len(board.legal_moves)

    mates = threats = 0
    for seed in range(12):
        ours = Board("shogi")
        for move in random_record("shogi", seed, 200).moves:
            found, (squares, turn, *rest) = globals_of(ours), ours.position().split()
            theirs = cshogi.Board(ours.position())
            assert found[SHOGI_MATE] == mates_within(theirs, 2, is_mated), ours.position()
            if found[SHOGI_THREATENED]:
                passed = cshogi.Board(" ".join([squares, "bw"[turn == "b"], *rest]))
                assert mates_within(passed, 1, is_mated)
            mates, threats = mates + found[SHOGI_MATE], threats + found[SHOGI_THREATENED]
            ours.play(ours.parse(move))
    assert min(mates, threats) > 10


@pytest.mark.parametrize(
    ("moves", "rules", "expected"),
    [
        ("h8 a1 i8 a15", "freestyle", []),
        # h8 makes a four, and then an open four down its file.
        ("e8 d8 f8 a1 g8 a15 h9 o1 h10 o15", "freestyle", [BY_FOURS]),
        ("e8 d8 f8 a1 g8 a15 h9 o1 h10", "freestyle", [THEIRS + BY_FOURS]),
        # h8 makes two open threes.
        ("f8 a1 g8 a15 h9 o1 h10 o15", "freestyle", [BY_THREES]),
        # h8 makes two fours, which black may not.
        ("e8 d8 f8 h4 g8 a1 h5 a15 h6 o1 h7 o15", "freestyle", [BY_FOURS]),
        ("b2 a2 c2 e6 d2 a15 e3 o15 e4 o1 e5 h15", "renju", []),
    ],
)
def test_gomoku_wins_by_threats(moves, rules, expected):
    found = globals_of(board_after("gomoku", moves, rules=rules))
    places = [BY_THREES, BY_FOURS, THEIRS + BY_THREES, THEIRS + BY_FOURS]
    assert [place for place in places if found[place]] == expected


@pytest.mark.parametrize("rules", [None, "freestyle", "standard", "renju"])
def test_a_crowded_gomoku_board_encodes_and_is_left_alone(rules):
    for seed in range(20):
        board, choose = Board("gomoku", rules=rules, size=9), random.Random(seed).choice
        while not board.outcome():
            before, arrays = board.position(), features([board])
            assert arrays["facts"].max() < arrays["fact_rows"]
            assert board.position() == before
            board.play(choose(board.legal_moves()))
