"""All that a shogi record holds besides its moves, and how it ends."""

import json
import random
from dataclasses import replace

import cshogi
import cshogi.CSA
import cshogi.KIF
import pytest
from helpers import board_after, random_record

import kibitz
from kibitz import Variation
from kibitz._core import MATE
from kibitz.games.shogi_board import HANDICAPS
from kibitz.records.formats import WRITERS

write_kif, write_csa = WRITERS["kif"].write, WRITERS["csa"].write

KIF = "手合割：平手\n1 ７六歩(77)\n2 ３四歩(33)\n"
CSA = "V2.2\nPI\n+\n+7776FU\n-3334FU\n"
OPENING = ["7g7f", "3c3d"]

STUDY = """\
開始日時：2024/04/01 10:00:00
棋戦：研究会
手合割：平手
先手：青葉
後手：白波
終了日時：2024/04/01 11:30:00
持ち時間：各8時間
戦型：横歩取り
備考：一行目
備考：二行目
記録係：赤城
手数----指手---------消費時間--
*はじめに
&開始
   1 ７六歩(77)
*!?
*一段落
*
*　二段落
&要点
   2 ３四歩(33)+
**解析 0 候補1 評価値 -42 読み筋 ▲２六歩(27)
**解析 0 候補2 評価値 -90 読み筋 ▲６六歩(67)
   3 ２六歩(27)
   4 投了+
*早すぎる
まで3手で先手の勝ち

変化：4手
   4 ８四歩(83)

変化：2手
   2 ８四歩(83)+
*居飛車
   3 ６八銀(79)+

変化：3手
   3 ２六歩(27)
   4 中断
まで3手で中断

変化：2手
   2 ５四歩(53)
"""
STUDY_KI2 = """\
▲７六歩!? △３四歩 ▲２六歩
まで3手で先手の勝ち
変化：4手
△８四歩
変化：２手
△８四歩
*居飛車
▲６八銀
変化：3手
▲２六歩
まで3手で中断
変化：2手
△５四歩
"""
VARIATIONS = [
    Variation(
        ply=2,
        moves=["8c8d", "7i6h"],
        comments=["居飛車", None],
        variations=[Variation(ply=3, moves=["2g2f"], ending="interrupted")],
    ),
    Variation(ply=2, moves=["5c5d"]),
    Variation(ply=4, moves=["8c8d"]),
]


def test_a_study_is_read_whole_and_written_as_it_was(one):
    game = one(STUDY)
    assert (game.variations, game.intro, game.outro) == (VARIATIONS, "はじめに\n&開始", "早すぎる")
    assert (game.comments[0], game.marks[0]) == ("一段落\n\n\u3000二段落", ["!?", "kif:&要点"])
    assert game.evals == [None, -42, None]
    assert game.tags == {
        "Time": "10:00:00", "EndDate": "2024.04.01", "EndTime": "11:30:00", "Opening": "横歩取り",
        "Note": "一行目\n二行目", "記録係": "赤城", "持ち時間": "各8時間",
    }  # fmt: skip
    assert write_kif(game).partition("\n")[2] == STUDY
    assert one(write_csa(game)) == replace(game, variations=[])


def test_ki2_and_jkf_are_trees_too(one):
    def move(x, y, piece="FU", **more):
        return {"move": {"to": {"x": x, "y": y}, "piece": piece}, **more}

    inner = move(6, 8, "GI", forks=[[move(2, 6), {"special": "CHUDAN"}]])
    moves = [
        {"comments": ["はじめに"]},
        move(7, 6, comments=["!?"]),
        move(3, 4, forks=[[move(8, 4, comments=["居飛車"]), inner], [move(5, 4)]]),
        move(2, 6),
        {"special": "TORYO", "comments": ["早すぎる"], "forks": [[move(8, 4)]]},
    ]
    jkf = one(json.dumps({"header": {"表題": "研究"}, "moves": moves}))
    assert (jkf.intro, jkf.outro, jkf.tags) == ("はじめに", "早すぎる", {"Title": "研究"})
    for game in (one(STUDY_KI2), jkf):
        assert (game.variations, game.winner, game.marks[0]) == (VARIATIONS, "black", ["!?"])


def test_variations_are_numbered_as_the_moves_from_a_diagram(one):
    start = "4k4/9/9/9/9/9/9/9/4K4 b G 1"
    diagram = write_kif(random_record("shogi", 0, 0, start=start)).partition("手数--")[0]
    kif = "31 ５八玉(59)\n32 ５二玉(51)\n変化：32手\n32 ４二玉(51)\n"
    for moves in (kif, "手数＝30\n▲５八玉 △５二玉\n変化：32手\n△４二玉\n"):
        assert one(diagram + moves).variations == [Variation(ply=2, moves=["5a4b"])]


def test_a_broken_variation_costs_only_itself(read):
    (game,), report = read(
        KIF + "3 ２六歩(27)\n4 ８四歩(83)\n変化：9手\n9 ２六歩(27)\n"
        "変化：2手\n2 ８四歩(83)\n3 ２六\n4 ８五歩(84)\n変化：4手\n4 ５四歩(53)\n"
        "変化：1手\n1 ２六歩(27)\n"
    )
    # The line from move 4 belongs to the lost part, though the game could take it.
    assert game.variations == [Variation(ply=1, moves=["2g2f"]), Variation(ply=2, moves=["8c8d"])]
    assert [(each.line, each.kept) for each in report.problems] == [
        (6, True),
        (10, True),
        (12, True),
    ]


PROSE = ["よい手", "!", "*評価値=3", "#1", "&x", "a\n\n b", "変化：2手", "まで1手で中断", "%TORYO"]
MARKS = [[], [], ["??"], ["$10", "kif:&しおり"], ["kif:*#深さ=3"]]
SCORES = [None, 0, -31, MATE - 3, 1 - MATE, MATE]


def random_line(rng, board, depth):
    """The fields of a line from `board`, with variations of its own."""
    first, moves, variations = board.ply, [], []
    for _ in range(rng.randint(1, 8)):
        while depth < 3 and (moves or not depth) and rng.random() < 0.2:
            variations.append(
                Variation(ply=board.ply + 1, **random_line(rng, board.copy(), depth + 1))
            )
        moves += board.play_all([rng.choice(board.legal_moves())])
    if depth < 3 and rng.random() < 0.2:
        variations.append(Variation(ply=board.ply + 1, **random_line(rng, board.copy(), depth + 1)))

    def each_move(choices):
        values = rng.choices(choices, k=board.ply - first)
        return values if any(value not in (None, []) for value in values) else []

    winner = rng.choice(["black", "white", None])
    return {
        "moves": moves,
        "variations": variations,
        "winner": winner,
        "ending": winner and rng.choice(["resignation", "time", "foul"]),
        "comments": each_move([None, *PROSE]),
        "marks": each_move(MARKS),
        "evals": each_move(SCORES),
        "times": each_move([None, 0, 75]),
        "outro": rng.choice([None, *PROSE]),
    }


@pytest.mark.parametrize("start", [None, HANDICAPS[4][2]])
def test_random_trees_read_back(read, start):
    games = [
        kibitz.Record(
            game="shogi",
            start=start,
            intro=PROSE[seed % len(PROSE)],
            tags={"Round": "3", "Note": "a\\n\nb"},
            **random_line(random.Random(seed), board_after("shogi", start=start), 0),
        )
        for seed in range(60)
    ]
    assert read("\n".join(map(write_kif, games)))[0] == games
    decided = [replace(game, variations=[]) for game in games if game.winner]
    assert read("/\n".join(map(write_csa, decided)))[0] == decided
    for game in games:
        readings = cshogi.CSA.Parser.parse_str(write_csa(game))
        for theirs in [*readings, cshogi.KIF.Parser.parse_str(write_kif(game))]:
            assert list(map(cshogi.move_to_usi, theirs.moves)) == game.moves
            assert not game.winner or ["draw", "black", "white"][theirs.win] == game.winner


def test_tags_and_marks_cannot_break_out(one):
    names = [
        "手合割",
        "先手",
        "変化",
        "先手番",
        "まで1手",
        "a b",
        "a\n1 投了",
        "EVENT",
        "TIME",
        "x:y",
    ]
    marks = [["kif:1 投了", "kif:&a\n2 投了", "kif:**解析 \n%TORYO", "sgf:TR[hh]"], []]
    record = random_record("shogi", 0, 2, tags=dict.fromkeys(names, "角落ち"), marks=marks)
    for write in (write_kif, write_csa):
        assert replace(one(write(record)), tags={}, marks=[]) == replace(record, tags={}, marks=[])


@pytest.mark.parametrize(
    ("lines", "score"),
    [
        (["*評価値=10"], 10),
        (["#評価値=-10", "#読み筋=▲２六歩"], -10),
        (["* 30 +2726FU #1234"], 30),
        (["#形勢[-25] ▲２六歩"], -25),
        (["*詰み=後手勝ち:5手"], 5 - MATE),
        (["#詰み=先手勝ち"], MATE),
        (["*解析 0 候補1 評価値 +詰 3 読み筋", "*解析 0 候補2 評価値 900"], MATE - 3),
        (["*解析 0 候補2 評価値 900", "*解析 0 候補1 評価値 -詰 読み筋"], -MATE),
        (["*対局 深さ 9 評価値 7", "*解析 0 評価値 80"], 7),
        (["評価値 300 くらい", "*3手目が大事"], None),
    ],
)
def test_scores_read_alike_in_kif_and_csa(one, lines, score):
    for record, prefix in ((KIF, "*"), (CSA, "'*")):
        game = one(record + "".join(f"{prefix}{line}\n" for line in lines))
        assert (game.evals, bool(game.comments)) == ([None, score] if score else [], not score)


def test_a_new_score_outweighs_the_analysis_that_is_kept(one):
    game = replace(one(KIF + "**解析 0 評価値 80\n"), evals=[MATE - 5, -7])
    for write in (write_kif, write_csa):
        assert "**詰み=先手勝ち:5手" in write(game)
        assert one(write(game)) == game


def test_written_csa_as_cshogi_reads_it():
    record = random_record(
        "shogi", 0, 2, players={"black": "a:b"}, ratings={"black": 2000, "white": 1500}, evals=[5, 3 - MATE]
    )  # fmt: skip
    text = write_csa(record)
    assert text.startswith("'CSA encoding=UTF-8\nV3.0\n")
    (theirs,) = cshogi.CSA.Parser.parse_str(text)
    assert (theirs.ratings, theirs.scores) == ([2000, 1500], [5, -30_000])


@pytest.mark.parametrize("winner", ["black", "white"])
@pytest.mark.parametrize("ending", ["resignation", "time", "foul", "abandoned", "adjudication", "interrupted"])  # fmt: skip
def test_an_ending_reads_back_whoever_is_to_move(one, winner, ending):
    record = random_record("shogi", 0, 2, winner=winner, ending=ending)
    assert [one(write_kif(record)), one(write_csa(record))] == [record] * 2
    assert ("反則" in write_kif(record)) == (ending == "foul")


def test_a_handicap_game_has_its_own_words_for_the_sides():
    text = write_kif(
        random_record("shogi", 0, 1, start=HANDICAPS[4][2], players={"white": "b"}, winner="white")
    )
    assert {"上手：b", "下手：", "まで1手で上手の勝ち"} <= set(text.splitlines())


@pytest.mark.parametrize(
    ("record", "takes_king", "other"),
    [
        (KIF + "3 ３三角成(88)\n4 ８四歩(83)\n", "5 ５一馬(33)\n6 反則負け\n", "5 ２二馬(33)\n"),
        (KIF + "3 ３三角成(88)\n4 ４二玉(51)\n", "5 同　馬(33)\n", "5 ５一馬(33)\n"),
        ("▲７六歩 △３四歩 ▲３三角成 △８四歩", " ▲５一馬\nまで5手で先手の勝ち", " ▲２二馬"),
        (CSA + "+8833UM\n-8384FU\n", "+3351UM\n%TORYO\n", "+3322UM\n"),
        (CSA + "+8833UM\n-5142OU\n", "+3342UM\n", "+3351UM\n"),
        ("startpos moves 7g7f 3c3d 8h3c+ 8c8d", " 3c5a", " 3c2b"),
    ],
)
def test_a_king_may_be_taken(read, refusal, record, takes_king, other):
    (game,), report = read(record + takes_king)
    assert (game.moves, game.winner, game.ending) == ([*OPENING, "8h3c+"], "black", "foul")
    assert [(each.kept, "ply 4" in each.reason) for each in report.problems] == [(True, True)]
    assert "ply 4" in refusal(record + other)


@pytest.mark.parametrize(
    "record",
    [
        KIF + "3 ２六金(27)\n4 投了\n",
        KIF + "3 パス\n4 投了\n",
        CSA + "+2726KI\n%TORYO\n",
        "startpos moves 7g7f 3c3d 5e5d resign",
        "startpos moves 7g7f 3c3d pass resign",
    ],
)
def test_a_last_move_that_is_none_leaves_the_result(read, record):
    (game,), report = read(record)
    assert (game.moves, game.winner, game.ending) == (OPENING, "black", "resignation")
    assert [each.kept for each in report.problems] == [True]
