import pytest

GOOD = '[Event "Good"]\n[Result "0-1"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n'
OPENING = ["e2e4", "e7e5", "g1f3"]


def test_a_lichess_export(one):
    game = one(
        '[Event "Rated Blitz game"]\n[Site "https://lichess.org/abcd"]\n[Date "????.??.??"]\n'
        '[White "a"]\n[Black "?"]\n[Result "0-1"]\n[UTCDate "2018.06.01"]\n[WhiteElo "1500?"]\n'
        '[BlackElo "?"]\n[TimeControl "300+3"]\n[Termination "Time forfeit"]\n\n'
        "1. e4 { [%eval 0.17] [%clk 0:05:00] } 1... e5?! { Hm. [%clk 1:04:58.5] } "
        "2. Nf3 { [%eval #-3] } 0-1"
    )
    assert (game.moves, game.winner, game.ending) == (OPENING, "black", "time")
    assert (game.players, game.ratings) == ({"white": "a"}, {"white": 1500})
    assert (game.date, game.time_control) == ("2018-06-01", "300+3")
    assert game.clocks == [300, 3898.5, None]
    assert game.evals == [17, None, -99_997]
    assert game.comments == [None, "Hm.", None]


def test_a_match_runners_scores_are_turned_to_whites_view(one):
    assert one("1. e4 {+0.30/12 0.5s} e5 {+0.10/11 0.4s} 2. Nf3 {book} *").evals == [30, -10, None]


@pytest.mark.parametrize(
    ("termination", "ending"),
    [("timekeeper won by resignation", "resignation"), ("a won on time", "time"), ("Normal", None)],
)
def test_terminations(one, termination, ending):
    assert one(f'[Termination "{termination}"]\n1. e4 1-0').ending == ending


@pytest.mark.parametrize(
    "movetext",
    [
        "1.e4 e5 2.Nf3 1-0",
        "1 e4 e5 2 Nf3 1–0",
        "e4 e5 Nf3 1-0",
        "e2e4 e7e5 g1f3 1-0",
        "1. e2-e4 e7-e5 2. ♘g1-f3 1:0",
        "1. e4 1… e5 2. Nf3 1 - 0",
        "1. e4, e5, 2. Nf3, 1-0",
        "1.\xa0e4\u2003e5\t2.\u200b Nf3 1-0",
        "1. e4 ; a comment (\ne5 2. Nf3 1-0 {after the end}",
        "1. e4$1 e5(1... c5 0-1)2. Nf3 N ± 1-0\x00\x00",
        "1. e4 [%clk 0:01:00] e5 2. Nf3 1-0",
        "1. e4 e5 3. Nf3 1-0",
        "1. e4 e5\n\n2. Nf3 1-0\nA fine game (by White.",
    ],
)
def test_ways_to_write_moves(one, movetext):
    for text in (movetext, f'[Event "x"]\n\n{movetext}'):
        game = one(text)
        assert (game.moves, game.winner) == (OPENING, "white")


@pytest.mark.parametrize(
    ("tag", "name"),
    [
        (r'[White "O\"Neil \\"]', 'O"Neil \\'),
        ('[White "Tim "Rook" Fell"]', 'Tim "Rook" Fell'),
        ('[White "C:\\"]', "C:\\"),
        ("[White “Curly”]", "Curly"),
        ("[White Bare]", "Bare"),
        ('[ white  "a]b" ][Black "c"]', "a]b"),
    ],
)
def test_ways_to_write_tags(one, tag, name):
    assert one(f'[Event "x"]\n{tag}\n\n1. e4 *').players["white"] == name


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("2021.3.6", "2021-03-06"),
        ("2021.03.??", "2021-03"),
        ("20210306", "2021-03-06"),
        ("06.03.2021", "2021-03-06"),
        ("6 March 2021", "2021-03-06"),
        ("Sat, Mar 6, 2021", "2021-03-06"),
        ("25/12/2021", "2021-12-25"),
        ("12/25/2021", "2021-12-25"),
        ("01/02/2021", "2021"),
        ("?", None),
    ],
)
def test_dates_keep_only_what_is_certain(read, written, date):
    (game,), report = read(f'[Date "{written}"]\n1. e4 *')
    assert game.date == date
    assert ("unknown order" in report.summary()) == (date == "2021")


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ("1. e4 e5 2. Ke3 Nc6 1-0", 'illegal move "Ke3"'),
        ("1. e4 e5 2. Sf3 Nc6 1-0", 'unreadable move "Sf3"'),
        ("1. Nf3 e5 2. d3 e4 3. Nd2 1-0", "ambiguous"),
        ("1. e4 -- 2. d4 1-0", "null move"),
        ("1. e4 {never closed e5 1-0", "comment is never closed"),
        ("1. e4 (1. d4 e5 1-0", "variation is never closed"),
        ("1. e4 ) e5 1-0", "closes no variation"),
        ("1. e4 e5 3. a3 a6 4. h3 h6 1-0", "moves are missing"),
        ("1. e4 e5 {open 2. Nf3 Nc6 {shut} 3. a3 a6 4. h3 1-0", "moves are missing"),
        ("1. e4 e5 1-0 2. Nf3 Nc6 1-0", "go on after the result"),
        ("1. e4 " + "(1. d4 " * 501 + ")" * 501 + " 1-0", "limit of 500"),
        ("Nf3 Nf6 Ng1 Ng8 " * 5001 + "*", "limit of 20000 plies"),
        ('[Result "0-1"]\n\n1. e4 1-0', "disagree"),
        ('[FEN "8/8 w"]\n\n1. e4 1-0', "bad FEN"),
        ('[FEN "4k3/8/8/8/8/8/4P3/4K3 w\n[Result "1-0"]\n\n1. e4 1-0', "unreadable tag"),
        ('[Variant "Atomic"]\n\n1. e4 1-0', "not chess"),
        ("", "stops before its first move"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_game_costs_only_itself(read, broken, cause):
    commented = GOOD.replace("e5", "e5 {yes}")
    games, report = read(f'{GOOD}[Event "Broken"]\n{broken}\n\n{commented}{GOOD}')
    assert [game.event for game in games] == ["Good"] * 3
    (problem,) = report.problems
    assert cause in problem.reason
    assert problem.game == 2
    assert 6 <= problem.line <= 9


def test_places_are_right_far_into_a_large_file(read):
    quoting = GOOD.replace("e5", 'e5 {as in\n\n[Event "Quoted"]\n1. d4 1-0\n\n1. c4 *\n}')
    games, report = read(quoting * 30_000 + '[Event "x"]\n1. e5 *\n\n' + GOOD)
    assert len(games) == 30_001
    assert [(each.game, each.line) for each in report.problems] == [
        (30_001, 30_000 * quoting.count("\n") + 2)
    ]


def test_a_game_within_a_line_of_prose(one):
    assert one('[Event "x"]\n\n*\n\nGame 3: 1. e4 e5 2. Nf3 1-0', min_length=1).moves == OPENING


def test_the_board_gives_a_missing_result(one):
    game = one("1. f3 e5 2. g4 Qh4#")
    assert (game.winner, game.ending) == ("black", "checkmate")
