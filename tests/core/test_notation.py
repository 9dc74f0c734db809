"""Moves as people type them."""

import random

import pytest

from kibitz import KibitzError
from kibitz._core import Board, MoveError
from kibitz.games import GAMES, japanese, notation

BUSY = "r3k2r/1P6/8/3pP3/8/1N3N2/3B4/R3K2R w KQkq d6 0 1"
SPELLINGS = {
    "e1g1": ["O-O", "0-0", "o-o", "O–O", "OO", "O-O+", "e1g1", "e1h1", "Ke1-g1"],
    "e1c1": ["O-O-O", "0-0-0!?"],
    "b7b8q": ["b8=Q+", "b8Q", "b8(Q)", "b8/Q", "b8=q", "b7b8Q", "b7-b8=♕"],
    "b7a8n": ["bxa8=N", "ba8N", "b7xa8=N", "b:a8N"],
    "e5d6": ["exd6", "exd6e.p.", "exd6ep", "ed6", "e5×d6", "E5D6"],
    "f3d4": ["Nfd4", "Nf3d4", "Nf3-d4", "♘fd4", "♞fd4", "♘\ufe0efd4", "nfd4", "f3d4"],
    "d2e3": ["Be3", "be3", "Bd2–e3", "Be3±"],
}
SHOGI = "k8/7p1/9/7+R1/3N5/9/2P6/1B7/3GKG3 b SB 1"
WESTERN = {
    "7g7f": ["P-7f", "P-76", "P7f", "p-7f", "P76", "P7g-7f", "P7776"],
    "2d2b": ["+Rx2b", "+r22", "+R-2b"],
    "2d2c": ["+R-2c"],
    "6i5h": ["G6i-5h", "G69-58", "g6i5h"],
    "6i7h": ["G-7h"],
    "6e5c": ["N-5c=", "N-5c"],
    "6e5c+": ["N-5c+", "N53+"],
    "B*5e": ["B*5e", "B'5e", "B’55", "b*5e", "B5e"],
    "S*4e": ["S*4e"],
}


@pytest.mark.parametrize(("move", "spellings"), SPELLINGS.items())
def test_chess_spellings(move, spellings):
    board = Board("chess", BUSY)
    assert {text: board.text(board.parse(text)) for text in spellings} == dict.fromkeys(
        spellings, move
    )


@pytest.mark.parametrize(
    ("text", "kind"),
    [("Nd4", "ambiguous"), ("d6", "illegal"), ("b8", "illegal"), ("Qd1", "illegal"), ("Sf3", "unreadable"), ("", "unreadable"), ("e9", "unreadable")],
)  # fmt: skip
def test_chess_errors_name_their_kind(text, kind):
    with pytest.raises(MoveError, match=f"^{kind}"):
        Board("chess", BUSY).parse(text)


@pytest.mark.parametrize("seed", range(12))
def test_every_japanese_move_reads_back(seed):
    """The KI2 text is rsshogi's, so it checks our reading of 右, 左, 直, 上, 引, 寄 and 打."""
    rng, board = random.Random(seed), Board("shogi")
    while board.ply < 250 and not board.outcome():
        for code in board.legal_moves() if board.ply % 5 == 0 else ():
            assert japanese.parse(board, board.notation(code)) == code, board.position()
            assert japanese.parse(board, japanese.with_origin(board, code)) == code
        board.play(rng.choice(board.legal_moves()))


@pytest.mark.parametrize("seed", range(12))
def test_every_western_move_reads_back(seed):
    rng, board, parse = random.Random(seed), Board("shogi"), GAMES["shogi"].parse_move
    while board.ply < 250 and not board.outcome():
        for code in board.legal_moves() if board.ply % 5 == 0 else ():
            assert parse(board, notation(board, code).western) == code, board.position()
            assert parse(board, board.text(code)) == code
        board.play(rng.choice(board.legal_moves()))


@pytest.mark.parametrize(("move", "spellings"), WESTERN.items())
def test_western_spellings_of_which_the_first_is_written(move, spellings):
    board = Board("shogi", SHOGI)
    assert notation(board, board.parse(move)).western == spellings[0]
    assert {board.text(GAMES["shogi"].parse_move(board, text)) for text in spellings} == {move}


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("G-5h", "ambiguous .* G4i-5h or G6i-5h"), ("G7i-5h", "illegal"), ("P-7e", "illegal"),
        ("S-4e", "illegal"), ("Px7f", "illegal"), ("P-7f+", "illegal"), ("S*4b+", "illegal"),
        ("K*4e", "illegal"), ("R*4e", "illegal"), ("+G-5h", "unreadable"), ("P-7j", "unreadable"),
    ],
)  # fmt: skip
def test_western_errors_name_their_kind(text, error):
    with pytest.raises(MoveError, match=f"^{error}"):
        GAMES["shogi"].parse_move(Board("shogi", SHOGI), text)


@pytest.mark.parametrize(("name", "kind"), japanese.PIECES.items())
def test_every_spelling_of_a_piece(name, kind):
    board = Board("shogi", f"k8/9/9/9/9/9/4{kind}4/9/{'9' if kind == 'K' else '8K'} b - 1")
    to = {"N": "45", "B": "46"}.get(kind, "56")
    assert board.text(japanese.parse(board, f"{to}{name}")).startswith("5g")


@pytest.mark.parametrize(
    ("game", "typed", "moves"),
    [
        ("chess", "1. e4 c5 2.Nf3, 2... d6", "e2e4 c7c5 g1f3 d7d6"),
        ("shogi", "▲７六歩△3四歩 ☗2二角成 同　銀 45角", "7g7f 3c3d 8h2b+ 3a2b B*4e"),
        ("shogi", "1. P-7f P-3d 2.Bx22+, Sx2b B'4e", "7g7f 3c3d 8h2b+ 3a2b B*4e"),
        ("gomoku", "H8I9 2. g7,i10", "h8 i9 g7 i10"),
    ],
)
def test_typed_games(game, typed, moves):
    assert Board(game).play_all(GAMES[game].board(typed).history) == moves.split()


def test_a_typed_mistake_names_its_ply():
    with pytest.raises(KibitzError, match=r"ply 3 .* illegal move \"Nf6\""):
        GAMES["chess"].board("e4 e5 Nf6")
