import random

import chess
import cshogi
import pytest
from helpers import board_after

from kibitz._core import Board, Prover, shortest_win

PLENTY = 10**7


def positions(game, games, **setup):
    """From seeded games of random moves."""
    for seed in range(games):
        board, choose = Board(game, **setup), random.Random(seed).choice
        while board.ply < 200 and not board.outcome():
            yield board
            board.play(choose(board.legal_moves()))


def wins_at_the_end(board, line):
    end = board.copy()
    end.play_all(line)
    return end.outcome().winner == board.turn


def mates_by_checks(board, moves):
    def is_lost(board):
        replies = [board.copy(stack=False) for _ in board.legal_moves]
        for each, reply in zip(replies, board.legal_moves, strict=True):
            each.push(reply)
        return all(moves > 1 and mates_by_checks(each, moves - 1) for each in replies)

    for check in filter(board.gives_check, list(board.legal_moves)):
        (after := board.copy(stack=False)).push(check)
        if is_lost(after):
            return True
    return False


def test_short_chess_mates_agree_with_python_chess():
    mates = 0
    for board in positions("chess", 12):
        line = shortest_win(board, 3000)
        is_short = line is not None and len(line) <= 3
        assert is_short == mates_by_checks(chess.Board(board.position()), 2)
        assert not line or wins_at_the_end(board, line)
        mates += is_short
    assert mates > 20


def test_shogi_mates_agree_with_cshogi():
    short = long = 0
    for board in positions("shogi", 10):
        theirs = cshogi.Board(board.position())
        if theirs.is_check():
            continue
        line, proof = shortest_win(board, 5000), Prover(1).ask(board, 20_000)
        if theirs.mate_move(3):
            assert len(line) <= 3 and proof != []
            short += 1
        for each in filter(None, (line, proof)):
            assert wins_at_the_end(board, each)
        if proof and len(proof) > 3:
            assert cshogi.DfPn().search(theirs)
            long += 1
    assert short > 10 and long > 10


def test_a_pawn_drop_is_no_mate():
    pinned, free = "R6gk/9/7G1/9/9/9/9/9/K8 b P 1", "8k/9/7GP/9/9/9/9/9/K8 b - 1"
    board = Board("shogi", pinned)
    assert "P*1b" not in map(board.text, (shortest_win(board, PLENTY) or [])[:1])
    assert shortest_win(Board("shogi", free), PLENTY)


@pytest.mark.parametrize("rules", ["freestyle", "standard", "renju", None])
def test_a_gomoku_proof_holds_against_every_defence(rules):
    prover, proofs = Prover(1), 0
    for board in positions("gomoku", 25, rules=rules, size=9):
        if board.ply % 3 or not (line := prover.ask(board, 300)) or len(line) < 5:
            continue
        proofs += 1
        assert wins_at_the_end(board, line)
        attacked = board.after(line[0])
        for defended in map(attacked.after, attacked.legal_moves()):
            assert not defended.outcome()
            assert prover.ask(defended, PLENTY)
    assert proofs > 10


def test_black_cannot_block_on_a_forbidden_point():
    # White's four at g7 can be stopped only at h8, where black would make two threes.
    moves = "f8 d4 g8 e5 h9 f6 h10 o1 c3"
    assert len(shortest_win(board_after("gomoku", moves, rules="renju"), PLENTY)) == 3
    assert not shortest_win(board_after("gomoku", moves, rules="freestyle"), PLENTY)


def test_an_overline_wins_only_where_the_rules_say():
    moves = "e8 a1 f8 c1 g8 e1 i8 g1 j8 i1"
    assert len(shortest_win(board_after("gomoku", moves, rules="freestyle"), PLENTY)) == 1
    assert not shortest_win(board_after("gomoku", moves, rules="standard"), PLENTY)
