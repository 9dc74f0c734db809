"""SGF as a tree, its set-up stones, and the games that are not labelled as gomoku."""

import random
from dataclasses import replace

import pytest
from helpers import board_after, read_all
from sgfmill import sgf_grammar

import kibitz
from kibitz._core import Board
from kibitz.records.tree import MOVE_MARKS, Variation

ANNOTATED = r"""(;FF[4]GM[4]SZ[15]AP[Editor:1.0]RU[Soosyrv-8]RO[3]AN[Ansa]5A[2]TM[600]OT[5 fischer]
RE[W+R]LB[aa:1][bb:2]C[Before.]
;B[hh]TE[1]C[Good \] move]
(;W[ji]BM[2]DM[1]TR[aa][bb]
  (;B[if]IT[];C[Black resigns.])
  (;B[aa]N[corner]))
(;C[Or:];W[hg]GW[2](;B[bb])(;B[cc]C[Slow.])))"""
TEXTS = ["a ] b [c] \\", "(;GM[4];B[aa])", "two\nlines", "黑胜: é"]
MARKS = [*MOVE_MARKS, "$10", "$13", "$19", "sgf:LB[aa:x\\]][bb:2]", "sgf:N[name]"]
FIVE = ";B[hh];W[aa];B[ih];W[ba];B[jh];W[ca];B[kh];W[da];B[lh]"


def written(record, tmp_path):
    kibitz.write([record], tmp_path / "written.sgf")
    return (tmp_path / "written.sgf").read_bytes()


def test_all_that_is_written_is_read(one, tmp_path):
    game = one(ANNOTATED)
    assert (game.moves, game.rules, game.time_control) == (["h8", "j7", "i10"], "renju", "600+5")
    assert (game.intro, game.comments[0], game.outro) == (
        "Before.",
        "Good ] move",
        "Black resigns.",
    )
    assert game.marks == [["!"], ["??", "$10", "sgf:TR[aa][bb]"], ["!?"]]
    assert game.tags == {
        "AP": "Editor:1.0", "RU": "Soosyrv-8", "Round": "3", "Annotator": "Ansa", "5A": "2", "LB": "aa:1\nbb:2",
    }  # fmt: skip
    inner = Variation(ply=3, moves=["c13"], comments=["Slow."])
    assert game.variations == [
        Variation(ply=2, moves=["h9", "b14"], marks=[["$18"], []], intro="Or:", variations=[inner]),
        Variation(ply=3, moves=["a15"], marks=[["sgf:N[corner]"]]),
    ]
    assert one(written(game, tmp_path)) == game


def random_line(rng, board, depth):
    """The fields that a record and a variation share."""

    def some(choices):
        values = [rng.choice([None, None, *choices]) for _ in moves]
        return values if any(values) else []

    moves, variations, length = [], [], rng.randint(1, 4)
    for index in range(length + 1):
        while depth < 3 and (index or not depth) and rng.random() < 0.3:
            line = random_line(rng, board.copy(), depth + 1)
            variations.append(Variation(ply=board.ply + 1, **line))
        if index < length:
            moves += board.play_all([rng.choice(board.legal_moves())])
    return {
        "moves": moves,
        "variations": variations,
        "comments": some(TEXTS),
        "marks": [[each] if each else [] for each in some(MARKS)],
        "clocks": some([59.5, 7]),
        "times": some([0.25, 100]),
        "evals": some([-31, 99_998]),
        "intro": rng.choice([None, *TEXTS]),
        "outro": rng.choice([None, *TEXTS]),
    }


def lines_of(line, before=()):
    moves = (*before, *line.moves)
    yield moves
    for each in line.variations:
        yield from lines_of(each, moves[: each.ply - 1])


def lines_in_sgfmill(tree, size, moves=()):
    for node in tree.sequence:
        for (point,) in filter(None, map(node.get, "BW")):
            moves += (f"{chr(point[0])}{size - point[1] + ord('a')}",)
    if not tree.children:
        yield moves
    for child in tree.children:
        yield from lines_in_sgfmill(child, size, moves)


@pytest.mark.parametrize("seed", range(60))
def test_any_tree_comes_back_and_sgfmill_finds_its_lines(one, tmp_path, seed):
    rng = random.Random(seed)
    size = rng.choice([9, 15, 20])
    stones = ["xo" + "." * (size - 2), *["." * size] * (size - 1)]
    start = rng.choice([None, "/".join(stones) + " b", "/".join(stones) + " w"])
    names = rng.sample(["Round", "ECO", "Time", "a:b]", "GC", "PB", "B", "AB", "SZ", "RO"], 3)
    record = kibitz.Record(
        game="gomoku",
        size=size,
        start=start,
        tags={name: rng.choice(TEXTS[:2]) for name in names},
        time_control=rng.choice([None, "60+0", "60+2", "0+0 byoyomi 30"]),
        **random_line(rng, Board("gomoku", start, None, size), 0),
    )
    data = written(record, tmp_path)
    assert one(data) == record
    theirs = lines_in_sgfmill(sgf_grammar.parse_sgf_game(data), size)
    assert sorted(theirs) == sorted(lines_of(record))


def test_a_mark_cannot_change_the_game(one, tmp_path):
    game = one("(;GM[4];B[hh];W[ii])")
    marks = ["sgf:W[aa]", "sgf:AB[aa]", "sgf:RE[B+]", "sgf:N[a];B[cc]", "sgf:White[aa]", "kif:&x"]
    assert one(written(replace(game, marks=[marks, []]), tmp_path)) == game


@pytest.mark.parametrize("fault", [";B[hh];W[bb]", ";W[bb];B[cc]", ";B[];W[bb]", ";AB[bb];W[cc]"])
def test_a_broken_variation_costs_only_its_rest(read, fault):
    (game,), report = read(f"(;GM[4];B[hh](;W[ii])(;W[aa]{fault}))")
    assert (game.moves, game.variations) == (["h8", "i7"], [Variation(ply=2, moves=["a15"])])
    assert [problem.kept for problem in report.problems] == [True]


def test_preparing_reads_the_main_line_only(tmp_path):
    (tmp_path / "a.sgf").write_text("(;GM[4];B[hh](;W[ii])(;W[hh];B[aa]))")
    kibitz.prepare(tmp_path / "a.sgf", tmp_path / "dataset")
    (game,), _ = read_all(tmp_path / "dataset")
    assert (game.moves, game.variations) == (["h8", "i7"], [])


@pytest.mark.parametrize(
    ("nodes", "side", "moves"),
    [
        ("AB[aa][ba]AW[ab];W[ee];B[fe]", "w", ["e5", "f5"]),
        ("AB[aa]AB[ba]AW[ab];B[ee]", "b", ["e5"]),
        (";AB[aa:ca];AE[ca]AW[ab]W[ee]", "w", ["e5"]),
        ("AB[aa][ba]AW[ab]", "w", []),
        ("AB[aa][ba]AW[ab]PL[B]", "b", []),
    ],
)
def test_set_up_stones_are_the_start(one, tmp_path, nodes, side, moves):
    game = one(f"(;GM[4]SZ[9]{nodes})")
    assert (game.start, game.moves) == (f"xx......./o........{'/.........' * 7} {side}", moves)
    assert one(written(game, tmp_path)) == game


def test_set_up_stones_count_towards_a_five(one, refusal):
    assert one("(;GM[4]AW[aa:da];W[ea])").winner == "white"
    assert "over before" in refusal("(;GM[4]AW[aa:ea];B[hh])")


def test_a_start_is_the_position_that_moves_would_reach():
    played = board_after("gomoku", "e8 a1 g8 c1 i8 e1 k8 g1", rules="renju")
    set_up = Board("gomoku", played.position(), "renju")
    assert (set_up.position(), set_up.turn) == (played.position(), "black")
    assert set_up.legal_moves() == played.legal_moves()


def test_a_turned_start_is_a_repeat(tmp_path):
    games = ["AB[ab];W[ac]", "AB[ba];W[ca]", "AB[ba];W[ac]", "AW[ab];W[ac]"]
    (tmp_path / "a.sgf").write_text("".join(f"(;GM[4]{each})\n" for each in games))
    kibitz.prepare(tmp_path / "a.sgf", tmp_path / "dataset")
    assert len(read_all(tmp_path / "dataset")[0]) == 3


@pytest.mark.parametrize("label", ["GM[1]", "GM[5]"])
@pytest.mark.parametrize(
    "rest",
    ["RU[Renju];B[hh]", "RU[RIF];B[hh]", "AP[RenLib:3];B[hh]", "SZ[15]EV[五子棋公开赛];B[hh]", "SZ[15]KM[6.5]RU[Japanese]" + FIVE],
)  # fmt: skip
def test_a_mislabelled_game_can_show_that_it_is_renju(one, label, rest):
    assert one(f"(;{label}{rest})").moves[0] == "h8"


@pytest.mark.parametrize("root", ["GM[1]SZ[15]", "GM[5]SZ[15]", "GM[1]SZ[15]KM[7.5]", "GM[1]"])
def test_otherwise_the_user_has_to_say_so(one, refusal, root):
    record = f"(;{root}RE[W+R];B[hh];W[ii])"
    assert "--game gomoku" in refusal(record)
    assert one(record, game="gomoku").moves == ["h8", "i7"]


@pytest.mark.parametrize("game", [None, "gomoku"])
@pytest.mark.parametrize(
    "record",
    [
        "GM[1]SZ[19]KM[6.5]RE[B+R];B[pd];W[dp]",
        "GM[1]SZ[9]RU[Chinese]" + ";B[ee]",
        "GM[1]SZ[19]HA[2]AB[pd][dp];W[dd]",
        "GM[1]SZ[15]RE[W+0.5];B[hh]",
        "GM[1]SZ[19]" + FIVE + ";W[pp]",
        "GM[2]SZ[10];B[ee]",
    ],
)
def test_go_stays_refused(refusal, record, game):
    assert "not gomoku" in refusal(f"(;{record})", game=game)


def test_ranks_and_numbers_in_names_come_back(one, tmp_path):
    game = one("(;GM[4]PB[Ansa]BR[3d]PW[Bot (2024)]WR[-];B[hh])")
    assert (game.players["white"], game.tags) == ("Bot (2024)", {"BlackRank": "3 dan"})
    assert one(written(game, tmp_path)) == game


def test_a_network_sees_set_up_stones_as_it_does_played_ones():
    model, rest = kibitz.load("gomoku"), "g9 h6 g5 k9 l10"
    start = board_after("gomoku", "h8 i9 j8 i8 i7").position()
    assert model.predict(rest, start=start) == model.predict(f"h8 i9 j8 i8 i7 {rest}")
