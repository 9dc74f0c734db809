"""Variations, marks, comments and tags in PGN and JSON lines."""

import io
import json
import random

import chess
import chess.pgn
import pytest
from helpers import read_all

import kibitz
from kibitz import Variation
from kibitz.records.items import Assumptions
from kibitz.records.reading import read_tables

STUDY = """[Event "Club"]
[Round "3.1"]
[Result "1-0"]
[WhiteElo "1500?"]
[ECO "C20"]
[Annotator "Me"]
[Termination "a won by resignation"]

{Before.} 1. e4! $10 {Best
by test.} ({Or} 1. d4 d5 (1... Nf6!? {[%eval 0.2]}) 2. c4 (2. Nf3) (2. Bf4)) (1. c4 (1. Nf3))
1... e5 2. Qh5?! +- 1-0 {Black had a train to catch.}
"""
STARTS = [
    chess.Board(),
    chess.Board("r3k2r/1P4p1/8/8/8/8/1p4P1/R3K2R b KQkq - 3 40"),
    chess.Board.from_chess960_pos(77),
]
COMMENTS = [
    "Good.",
    "1-0",
    "(an aside",
    "two\nlines",
    "[%csl Ga1][%cal Ge2e4] arrows",
    "; $1 é",
]


def through(tmp_path, record, *suffixes):
    for suffix in suffixes:
        kibitz.write([record], tmp_path / f"through.{suffix}")
        (record,), report = read_all(tmp_path / f"through.{suffix}")
        assert report.problems == []
    return record


def test_all_that_the_owner_wrote_is_kept(one, tmp_path):
    game = one(STUDY)
    assert (game.intro, game.outro) == ("Before.", "Black had a train to catch.")
    assert game.marks == [["!", "$10"], [], ["?!", "$18"]]
    assert game.comments == ["Best\nby test.", None, None]
    assert game.tags == {
        "Round": "3.1",
        "WhiteElo": "1500?",
        "Termination": "a won by resignation",
        "ECO": "C20",
        "Annotator": "Me",
    }
    within = [
        Variation(ply=2, moves=["g8f6"], marks=[["!?"]], evals=[20]),
        Variation(ply=3, moves=["g1f3"]),
        Variation(ply=3, moves=["c1f4"]),
    ]
    assert game.variations == [
        Variation(ply=1, moves=["d2d4", "d7d5", "c2c4"], intro="Or", variations=within),
        Variation(ply=1, moves=["c2c4"]),
        Variation(ply=1, moves=["g1f3"]),
    ]
    assert through(tmp_path, game, "pgn", "jsonl") == game


def test_training_reads_main_lines_only(tmp_path):
    (tmp_path / "a.pgn").write_text(STUDY.replace("2. Bf4", "2. Bf9"))
    report = kibitz.Report()
    (table,) = read_tables(tmp_path / "a.pgn", report, Assumptions())
    assert ("tree" in table.column_names, report.problems) == (False, [])
    assert kibitz.prepare(tmp_path / "a.pgn", tmp_path / "dataset").positions == 3
    games, _ = read_all([tmp_path / "a.pgn", tmp_path / "dataset"])
    assert [len(game.variations) for game in games] == [3, 0]


def grow(node, rng, plies, depth):
    for _ in range(plies):
        board = node.board()
        moves = list(board.legal_moves)
        if depth and not board.is_check() and rng.random() < 0.1:
            moves = [chess.Move.null()]
        chosen = rng.sample(moves, min(len(moves), rng.choice([1, 1, 1, 2, 3]) if depth < 3 else 1))
        children = [node.add_variation(move) for move in chosen]
        for child in children:
            child.nags = set(rng.sample([1, 2, 5, 10, 19, 146], rng.choice([0, 0, 1, 2])))
            child.comments = rng.sample(COMMENTS, rng.choice([0, 0, 1]))
        for child in children[1:]:
            child.starting_comments = rng.sample(COMMENTS, rng.choice([0, 1]))
            grow(child, rng, rng.randrange(4), depth + 1)
        if not children:
            return
        node = children[0]


def outline(node):
    notes = (node.move, sorted(node.nags), node.comments, node.parent and node.starting_comments)
    return notes, [outline(child) for child in node.variations]


@pytest.mark.parametrize("seed", range(24))
def test_python_chess_gets_its_tree_back(one, tmp_path, seed):
    rng, theirs = random.Random(seed), chess.pgn.Game()
    theirs.setup(STARTS[seed % 3])
    theirs.headers.update(Round="2", ECO="A00", Annotator='A "B"')
    theirs.comments = [rng.choice(COMMENTS)]
    grow(theirs, rng, 12, 0)
    ours = one(str(theirs))
    assert through(tmp_path, ours, "jsonl", "pgn") == ours
    again = chess.pgn.read_game(io.StringIO((tmp_path / "through.pgn").read_text("utf-8")))
    assert (again.errors, again.headers) == ([], theirs.headers)
    assert outline(again) == outline(theirs)


@pytest.mark.parametrize(
    ("movetext", "marks"),
    [
        ("3. Bb5+", []),
        ("3. Bb5+!", ["!"]),
        ("3. Bb5++-", ["$18"]),
        ("3. Bb5+=", ["$10"]),
        ("3. Bc4+=", ["$14"]),
        ("3. Bc4!±", ["!", "$16"]),
        ("3. ♗c4 ∞ N", ["$13", "$146"]),
        ("3. Bc4 $2$4, ", ["?", "??"]),
        ("3. Bc4+", []),
    ],
)
def test_glyphs(one, movetext, marks):
    game = one(f"1. e4 d6 2. d4 e5 {movetext} *")
    assert (game.marks or [[]])[-1] == marks
    assert game.comments == []


def test_a_broken_variation_is_kept_as_text(read, tmp_path):
    (game,), report = read("1. e4 (1. d4 d5\n2. Ke3 {[%eval 9]} (2. c4) e6) e5 (a fine move) *")
    assert game.variations == [
        Variation(ply=1, moves=["d2d4", "d7d5"], comments=[None, "Ke3 ([eval 9]) (2. c4) e6"])
    ]
    assert game.comments == [None, "a fine move"]
    assert [(each.line, each.kept) for each in report.problems] == [(2, True)] * 2
    assert ('illegal move "Ke3"' in report.summary(), report.skipped) == (True, 0)
    assert through(tmp_path, game, "pgn") == game


def test_a_variation_may_go_on_from_the_last_move(one, tmp_path):
    game = one("1. e4 e5 (2. Nf3 {next}) 1-0")
    assert game.variations == [Variation(ply=3, moves=["g1f3"], comments=["next"])]
    assert through(tmp_path, game, "jsonl") == game
    assert through(tmp_path, game, "pgn").variations == [
        Variation(ply=2, moves=["e7e5", "g1f3"], comments=[None, "next"])
    ]


def test_variations_past_the_limit_are_kept_as_text(read, tmp_path):
    shuffle = ["Nf3", "Nf6", "Ng1", "Ng8"] * 40
    opened = "".join(f"({shuffle[ply]} {shuffle[ply + 1]} " for ply in range(150))
    (game,), report = read(f'[Event "x"]\nNf3 {opened}{")" * 150} *')
    assert "limit of 100" in report.summary()
    assert through(tmp_path, game, "jsonl", "pgn") == game


def test_comments_between_games(read):
    text = '1. e4 *\n\n{Opens.}\n1. d4 * {Closes.}\n\n{And more.}\n\n[Event "x"]\n1. c4 *'
    games, _ = read(text)
    assert [(game.intro, game.outro) for game in games] == [
        (None, None),
        ("Opens.", "Closes.\nAnd more."),
        (None, None),
    ]


def test_move_numbers_follow_the_fen(one, tmp_path):
    through(tmp_path, one(f'[FEN "{STARTS[1].fen()}"]\n1... g5 (1... -- 2. g3) 2. g4 *'), "pgn")
    assert "40... g5 (40... -- 41. g3) 41. g4 *" in (tmp_path / "through.pgn").read_text()


def test_tags_marks_and_comments_cannot_break_out(tmp_path):
    attack = 'a}) 1-0\n[Event "b"]\n%c'
    tags = {"fen": "8/8", "Variant": "Atomic", "Result": "1-0", "a b": "c", "Note": attack}
    variation = Variation(ply=1, moves=["d2d4"], intro=attack, outro=attack, marks=[[attack]])
    record = kibitz.Record(
        game="chess", moves=["e2e4"], tags=tags, intro=attack, outro=attack, variations=[variation]
    )
    again = through(tmp_path, record, "pgn")
    assert (again.moves, again.winner, list(again.tags)) == (["e2e4"], None, ["Note"])
    assert again.intro == again.outro == again.variations[0].intro == attack.replace("}", ")")


@pytest.mark.parametrize(
    ("variation", "cause"),
    [({"ply": 1, "moves": ["e2e5"]}, "illegal move"), ({"ply": 3, "moves": []}, "reach ply 3")],
)
def test_a_broken_variation_in_json_is_reported(read, variation, cause):
    sound = {"ply": 1, "moves": ["d2d4"]}
    line = {"game": "chess", "moves": ["e2e4"], "variations": [variation, sound]}
    (game,), report = read(json.dumps(line))
    assert game.variations == [Variation(**sound)]
    assert cause in report.summary()


@pytest.mark.parametrize("figure", [float("nan"), float("inf"), -1e300])
def test_a_figure_in_json_that_is_no_number_is_unknown(read, figure):
    variation = {"ply": 1, "moves": ["d2d4", "d7d5"], "evals": [figure, 5]}
    line = {"game": "chess", "moves": ["e2e4"], "evals": [figure], "variations": [variation]}
    (game,), _ = read(json.dumps(line))
    assert (game.evals, game.variations[0].evals) == ([], [None, 5])
