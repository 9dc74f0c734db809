"""PGN as other programs, electronic boards and other countries write it."""

import chess
import pytest
from helpers import random_record

import kibitz

LETTERS = {
    "German": "K D T L S",
    "French": "R D T F C",
    "Spanish": "R D T A C",
    "Portuguese": "R D T B C",
    "Dutch": "K D T L P",
    "Polish": "K H W G S",
    "Czech": "K D V S J",
    "Hungarian": "K V B F H",
    "Russian": "Кр Ф Л С К",
    "Ukrainian": "Кр Ф Т С К",
}
OPENING = ["d2d4", "d7d5", "c2c4"]


@pytest.mark.parametrize(
    ("comment", "score"),
    [
        ("[%eval 31,20]", 31),
        ("[%eval 0.25,18]", 25),
        ("[%eval 3]", 300),
        ("[%eval -32764,30]", -99_997),
        ("[%eval #-2,30]", -99_998),
        ("[%eval #0]", -100_000),
        ("+M3/12 0.1s", -99_998),
        ("-M4/12 0.1s", 99_998),
        ("[%eval 0.5] +0.10/9", 50),
    ],
)
def test_scores(one, comment, score):
    assert one(f"1. e4 e5 {{{comment}}} *").evals == [None, score]


def test_a_scores_depth_and_a_mate_are_written_back(one, tmp_path):
    kibitz.write([one("1. e4 {[%eval 31,20]} e5 {-M4/9} *")], tmp_path / "a.pgn")
    assert "{ [%eval 0.31,20] } 1... e5 { [%eval #2] -M4/9 }" in (tmp_path / "a.pgn").read_text()


@pytest.mark.parametrize(
    ("end", "castles"),
    [("0-0", 0), ("0-0 {both lose}", 0), ("4. 0-0", 1), ("0-0 0-0 0-0", 2), ("0-0 *", 1)],
)
def test_a_closing_0_0(read, tmp_path, end, castles):
    games, report = read(f'[Result "0-0"]\n\n1. Nf3 Nf6 2. g3 g6 3. Bg2 Bg7 {end}\n\n' * 2)
    assert ([len(game.moves) for game in games], report.problems) == ([6 + castles] * 2, [])
    kibitz.write(games, tmp_path / "a.pgn")
    assert list(kibitz.read(tmp_path / "a.pgn")) == games
    assert (games[0].winner, games[0].tags) == (None, {"Result": "0-0"})


@pytest.mark.parametrize("end", ["Z0", "-- 3. --", "Ke5", "Kd5 3. Ke4", "Qh4! {[%clk 0:01:00]}"])
def test_a_bad_last_move_costs_only_itself(read, tmp_path, end):
    (game,), report = read(f"1. d4 d5 2. c4\n{end} 1-0")
    assert (game.moves, game.winner, game.clocks, game.marks) == (OPENING, "white", [], [])
    (problem,) = report.problems
    assert (problem.game, problem.line, problem.kept, report.skipped) == (1, 2, True, 0)
    assert "the last move was left out" in report.summary()
    assert kibitz.prepare(tmp_path / "record", tmp_path / "dataset").problems == [problem]


def test_a_variation_takes_the_place_of_a_closing_null_move(read):
    (game,), _ = read("1. d4 d5 2. c4 Z0 (2... e6) *")
    assert game.variations == [kibitz.Variation(ply=4, moves=["e7e6"])]


@pytest.mark.parametrize("language", LETTERS)
def test_piece_letters(read, language):
    letters = str.maketrans(dict(zip("KQRBN", LETTERS[language].split(), strict=True)))
    played = [random_record("chess", seed, 200).moves for seed in range(6)]
    texts = [chess.Board().variation_san(map(chess.Move.from_uci, moves)) for moves in played]
    games, report = read("\n".join(texts).translate(letters))
    assert ([game.moves for game in games], report.problems) == (played, [])


def test_piece_letters_hold_in_variations_too(one):
    game = one("{Spanisch}\n1. Sf3 (1. e4 e5 2. Lb5!) d5 *")
    assert (game.intro, game.variations[0].moves[-1]) == ("Spanisch", "f1b5")


def test_english_stands_where_it_is_legal(one):
    assert one('[FEN "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"]\n1. Rd1 *').moves == ["a1d1"]


def test_two_languages_that_differ_are_named(refusal):
    assert "in German and another in Czech" in refusal("1. e4 e5 2. Se2 *")


def test_a_fault_is_named_in_the_games_own_language(refusal):
    reason = refusal("1. e4 e5 2. Sf3 Sc6 3. Lb5 a6 4. Dh5 Sf6 *")
    assert reason == 'illegal move "Dh5" at move 4, with piece letters read as German'


def test_old_chess_com_time_controls(one):
    assert one('[TimeControl "15|10"]\n1. e4 *', speed="rapid").time_control == "900+10"


def test_a_mate_on_the_board_keeps_its_score(one, tmp_path):
    game = one("1. f3 e5 2. g4 {[%eval #-1]} Qh4# {[%eval #0]} 0-1")
    kibitz.write([game], tmp_path / "a.pgn")
    assert one((tmp_path / "a.pgn").read_text()).evals == [None, None, -99_999, -100_000]


def test_a_rating_beside_a_name(one, tmp_path):
    game = one('[White "alpha (1510)"]\n[Black "Bot (2024)"]\n[BlackElo "-"]\n1. e4 *')
    assert game.players == {"white": "alpha", "black": "Bot (2024)"}
    assert game.ratings == {"white": 1510}
    kibitz.write([game], tmp_path / "a.pgn")
    assert list(kibitz.read(tmp_path / "a.pgn")) == [game]
