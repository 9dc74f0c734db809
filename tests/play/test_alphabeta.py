import threading

import numpy as np
import pytest
from helpers import GAMES, board_after

import kibitz
from kibitz.play.quick_search import MAX_LOG_ODDS, QuickSearch
from kibitz.play.turn import Limits, Turn
from kibitz.protocols.players import own_player

SMOTHERED = "r6k/6pp/8/6N1/2Q5/8/8/6K1 w - - 0 1"


def think(player, board, limits=None, **turn):
    return own_player(player).think(
        Turn(board, limits or Limits(), **turn), np.random.default_rng()
    )


@pytest.mark.parametrize(
    ("game", "setup", "moves", "best", "plies"),
    [
        ("chess", {"start": SMOTHERED}, "", {"g5f7"}, 7),
        ("shogi", {"start": "3sks3/9/4S4/9/9/8B/9/9/9 b S 1"}, "", {"1f5b+"}, 3),
        # A four whose only block is a double three.
        ("gomoku", {"rules": "renju"}, "f8 d4 g8 e5 h9 f6 h10 o1 c3", {"g7"}, 3),
        # An open three becomes an open four at either end.
        ("gomoku", {"rules": "freestyle", "size": 22}, "t20 a1 s20 a3 r20 a5", {"q20", "u20"}, 3),
    ],
)
def test_a_mate_has_its_true_distance(game, setup, moves, best, plies):
    board = board_after(game, moves, **setup)
    line = think(f"{game}-nnue,nodes=2000000", board).lines[0]
    assert line.mate == plies
    assert board.text(line.moves[0]) in best


@pytest.mark.parametrize("game", GAMES)
def test_one_thread_with_a_node_limit_is_deterministic(game):
    one, other = (think(f"{game}-nnue,nodes=20000", board_after(game)) for _ in "ab")
    assert one == other
    assert one.nodes == 20_000


@pytest.mark.parametrize("game", GAMES)
def test_depth_lines_and_threads(game):
    # Gomoku's first stone has only one place to go.
    board = board_after(game, "h8" if game == "gomoku" else "")
    thought = think(f"{game}-nnue,threads=2", board, Limits(depth=6), lines=3)
    values = [line.value for line in thought.lines]
    assert (thought.depth, len({line.moves[0] for line in thought.lines})) == (6, 3)
    assert values == sorted(values, reverse=True)


def test_the_only_move_allowed_is_scored_for_itself():
    board = board_after("chess", "e4 e5 Qh5 Nc6")
    thought = think("chess-nnue", board, only=[board.parse("Qxf7+")])
    assert (board.text(thought.move), thought.lines[0].value < -0.7) == ("h5f7", True)


def test_an_endless_search_reports_until_it_is_given_limits():
    turn, depths = Turn(board_after("chess"), Limits(nodes=1, endless=True)), []

    def hit(thought):
        depths.append(thought.depth)
        if thought.depth >= 8:
            turn.limits = Limits(nodes=1)

    turn.on_thought = hit
    thought = own_player("chess-nnue").think(turn, np.random.default_rng())
    assert thought.depth >= depths[-1] >= 8


def test_a_stopped_turn_still_has_a_legal_move():
    (stop := threading.Event()).set()
    board = board_after("shogi")
    assert think("shogi-nnue", board, Limits(endless=True), stop=stop).move in board.legal_moves()


@pytest.mark.parametrize(
    "start",
    ["8/8/8/4k3/8/8/8/R3K3 w - - 0 1", "8/8/8/4k3/8/8/8/2B1KB2 w - - 0 1", "8/8/8/4k3/8/8/8/1NB1K3 w - - 0 1"],
)  # fmt: skip
def test_a_bare_king_is_mated(start):
    board, player = board_after("chess", start=start), own_player("chess-nnue,nodes=30000")
    while not board.outcome():
        board.play(player.think(Turn(board), np.random.default_rng()).move)
    assert board.outcome().ending == "checkmate"


def test_a_king_that_can_soon_declare_goes_on_to():
    board = board_after("shogi", start="+R+R+B+BKGGGG/+P8/9/1P7/9/9/9/9/4k4 b 2P 1")
    player = own_player("shogi-nnue,nodes=20000")
    while not board.outcome():
        board.play(player.think(Turn(board), np.random.default_rng()).move)
    assert (board.outcome().winner, board.ply <= 3) == ("black", True)


@pytest.mark.parametrize(
    ("player", "message"),
    [
        ("chess,mode=alphabeta", "such as chess-nnue"),
        ("chess-nnue,level=2", "needs mode=search"),
        ("chess-nnue,mode=search", "predicts moves"),
        ("chess-nnue,depth=0", "from 1 to 200"),
    ],
)
def test_what_does_not_fit_is_named(player, message):
    with pytest.raises(kibitz.KibitzError, match=message):
        own_player(player)


@pytest.mark.parametrize("rules", ["freestyle", "standard", "renju"])
@pytest.mark.parametrize(
    ("moves", "blocks"),
    [
        # The mover faces an open four, or two open threes.
        ("h8 h12 i8 j12 j8 m3 k8", "g8 l8"),
        ("o15 h8 o12 i8 l15 j8 b14 h9 c2 h10", "g8 k8 f8 l8 h7 h11 h6 h12 g11 k7 i9"),
    ],
)
def test_a_lost_gomoku_position_is_still_defended(rules, moves, blocks):
    board = board_after("gomoku", moves, rules=rules)
    found = QuickSearch("gomoku").best(board, nodes=5000)
    assert found.log_odds == -MAX_LOG_ODDS and board.text(found.move) in blocks.split()


def test_a_search_that_is_cut_short_still_has_a_line():
    board = board_after("chess", start="r3k3/pp4pp/4p3/1N6/8/8/PP4PP/4K3 w - - 0 1")
    for nodes in range(2000, 30_000, 500):
        line = think(f"chess-nnue,nodes={nodes}", board).lines[0]
        assert board.text(line.moves[0]) == "b5c7" and len(line.moves) >= 3
