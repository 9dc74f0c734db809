"""Seeded random games, compared move for move with independent libraries."""

import random

import chess
import cshogi
import pytest
import renju
from helpers import legal_texts

from kibitz._core import Board
from kibitz.games.gomoku import point_code, point_of
from kibitz.games.rows import foul_at
from kibitz.games.shogi_board import HANDICAPS

FOULS = {1: "a double three", 2: "a double four", 3: "an overline"}


def chess_ending(board):
    endings = {
        "checkmate": board.is_checkmate(),
        "stalemate": board.is_stalemate(),
        "insufficient-material": board.is_insufficient_material(),
        "repetition": board.is_repetition(3),
        "fifty-moves": board.halfmove_clock >= 100,
    }
    return next((name for name, holds in endings.items() if holds), None)


@pytest.mark.parametrize("seed", range(30))
def test_chess(seed):
    rng, shuffled = random.Random(seed), seed % 2
    theirs = chess.Board.from_chess960_pos(rng.randrange(960)) if shuffled else chess.Board()
    ours = Board("chess", theirs.fen(), "chess960" if shuffled else None)
    while not chess_ending(theirs):
        assert ours.outcome() is None
        assert ours.position() == theirs.fen()
        moves = list(theirs.legal_moves)
        assert legal_texts(ours) == sorted(map(theirs.uci, moves))
        move = rng.choice([move for move in moves if theirs.is_castling(move)] or moves)
        code = ours.parse(theirs.uci(move))
        assert ours.notation(code) == theirs.san(move)
        assert ours.parse(theirs.san(move)) == ours.parse(theirs.lan(move)) == code
        ours.play(code)
        theirs.push(move)
    assert ours.outcome().ending == chess_ending(theirs)


@pytest.mark.parametrize("seed", range(len(HANDICAPS) + 12))
def test_shogi(seed):
    rng = random.Random(seed)
    start = HANDICAPS[seed][2] if seed < len(HANDICAPS) else None
    ours, theirs = Board("shogi", start), cshogi.Board(start or cshogi.STARTING_SFEN)
    while ours.ply < 300 and not theirs.is_game_over():
        moves = sorted(map(cshogi.move_to_usi, theirs.legal_moves))
        assert legal_texts(ours) == moves
        assert ours.position() == theirs.sfen()
        outcome = ours.outcome()
        assert bool(outcome and outcome.ending == "declaration") == theirs.is_nyugyoku()
        move = rng.choice(moves)
        ours.play(ours.parse(move))
        theirs.push_usi(move)
    assert theirs.is_game_over() == bool(ours.outcome() and ours.outcome().ending == "checkmate")


@pytest.mark.parametrize("rules", ["freestyle", "standard", "renju"])
@pytest.mark.parametrize("size", [9, 15, 22])
def test_gomoku(rules, size):
    rng, endings = random.Random(size), set()
    for _ in range(25):
        ours, theirs = (
            Board("gomoku", None, rules, size),
            renju.RenjuBoard(board_size=size, rule=rules),
        )
        # Stones crowd one corner or another, where lines and fouls soon arise.
        left, bottom = rng.randrange(size - 8), rng.randrange(size - 8)
        points = [(left + column, bottom + row) for column in range(9) for row in range(9)]
        rng.shuffle(points)
        for point in points:
            was_legal = point_code(*point) in ours.legal_moves()
            ours.play(point_code(*point))
            status, _ = theirs.play_move(*point)
            outcome = ours.outcome()
            winner = {"BLACK_WIN": "black", "WHITE_WIN": "white", "DRAW": "draw"}.get(status.name)
            assert (outcome and outcome.winner) == winner
            assert was_legal == (not outcome or outcome.ending != "foul")
            if outcome:
                endings.add(outcome.ending)
                break
    assert "five" in endings
    assert ("foul" in endings) == (rules == "renju")


@pytest.mark.parametrize("seed", range(12))
def test_every_forbidden_point(seed):
    """White plays far away, so that black's stones grow dense enough for the rule to recurse."""
    rng, ours, fouls = random.Random(seed), Board("gomoku", None, "renju", 15), 0
    region = [point_code(column, row) for column in range(9) for row in range(9)]
    for white in [point_code(column, row) for column in (10, 12, 14) for row in range(0, 15, 2)]:
        grid = [
            [".xo".index(ours.piece_at(column, 14 - row) or ".") for row in range(15)]
            for column in range(15)
        ]
        legal = set(ours.legal_moves())
        for code in set(region) - set(ours.history):
            column, row = point_of(code)
            foul = renju.get_foul_type(grid, column, row)
            assert (code not in legal) == bool(foul), ours.position()
            assert not foul or foul_at(ours, (column, 14 - row)) == FOULS[foul], ours.position()
            fouls += code not in legal
        ours.play(rng.choice(sorted(legal.intersection(region))))
        if ours.outcome():
            break
        ours.play(white)
    assert fouls
