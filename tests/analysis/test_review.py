import shutil
from dataclasses import replace

import pytest
from helpers import GAMES, board_after, random_record, write_games

import kibitz
from kibitz import KibitzError, Record
from kibitz.analysis.review import nth_game
from kibitz.cli.main import main
from kibitz.records.record import record_of


@pytest.mark.parametrize(
    ("game", "arch"),
    [*((game, "default") for game in GAMES), ("chess", "lstm"), ("shogi", "resnet")],
)
def test_credit_is_the_change_in_the_movers_expected_score(tiny_model, game, arch):
    model, record = kibitz.load(tiny_model(game, arch)), random_record(game, 3, 6)
    predictions = model.predict_batch([record.moves[:ply] for ply in range(7)])
    to_move = [each.win + each.draw / 2 for each in predictions]
    review = kibitz.review(record, model, judge=f"{model.name},mode=value")
    assert [each.move for each in review.moves] == record.moves
    for ply, each in enumerate(review.moves):
        assert (each.ply, each.score) == (ply + 1, pytest.approx(to_move[ply], abs=1e-5))
        assert each.credit == pytest.approx(1 - to_move[ply + 1] - to_move[ply], abs=1e-5)
        likely = predictions[ply].moves and dict(predictions[ply].moves)[each.move]
        assert each.probability == (likely and pytest.approx(likely, abs=1e-5))
    assert review.credit(2, 5) == pytest.approx(to_move[5] - to_move[1], abs=1e-5)
    assert review.credit(3, 5) == pytest.approx(1 - to_move[5] - to_move[2], abs=1e-5)


def test_the_rules_decide_the_last_position():
    def last(game, moves, **fields):
        move = kibitz.review(
            Record(game=game, moves=moves.split(), **fields), judge=f"{game},mode=value"
        ).moves[-1]
        return move, move.score + move.credit

    mate, score = last("chess", "f3 e5 g4 Qh4#")
    assert (mate.move, mate.best, mate.label, score) == ("d8h4", "d8h4", None, pytest.approx(1))
    foul, score = last("gomoku", "e8 a1 g8 c1 i8 e1 k8 g1 h8", rules="renju")
    assert (foul.label, foul.probability, score) == ("blunder", 0, pytest.approx(0))
    assert foul.best != "h8"
    repetition = "Nf3 Nf6 Ng1 Ng8 " * 2
    assert last("chess", repetition, winner="draw")[1] == pytest.approx(0.5, abs=1e-9)
    assert last("chess", repetition, winner="white")[1] != pytest.approx(0.5, abs=1e-9)


def test_a_game_is_picked_from_records(tiny_model, tmp_path):
    path, model = write_games(tmp_path / "a.pgn", "chess", 3, plies=4), tiny_model("chess")
    review = kibitz.review(path, model, index=3, movetime=0.01)
    assert review.record == list(kibitz.read(path))[2]
    for attempt, message in (
        (lambda: kibitz.review(path, model, index=4), "hold 3 games"),
        (lambda: kibitz.review(path, tiny_model("shogi")), "cannot review chess"),
        (lambda: kibitz.review(path, judge=tiny_model("chess", "policy-cnn")), "only moves"),
        (lambda: review.credit(3, 5), "not within 1 to 4"),
    ):
        with pytest.raises(KibitzError, match=message):
            attempt()


SCHOLARS_MATE = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"
STOCKFISH = shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games")


@pytest.mark.parametrize("judge", ["chess,nodes=100", "cmd:stockfish,nodes=2000"])
def test_a_search_finds_the_blunder_and_how_findable_the_defence_was(judge):
    if "stockfish" in judge and not STOCKFISH:
        pytest.skip("Stockfish is not installed")
    record, heard = Record(game="chess", moves=SCHOLARS_MATE.split()), []
    review = kibitz.review(record, judge=judge, rating=1500, on_move=heard.append)
    assert heard[::-1] == review.moves
    lesson = review.lessons[0]
    assert (lesson.notation, lesson.label) == ("Nf6", "blunder") and lesson in review.turning_points
    assert lesson.best_notation in ("g6", "Qe7", "Qf6") and lesson.line[0] == lesson.best
    likely = dict(kibitz.load("chess").predict(record.moves[:5], rating=1500).moves)
    assert lesson.best_probability == pytest.approx(likely[lesson.best], abs=1e-4)
    assert all(each.credit <= 0 for each in review.moves)


def test_the_records_ratings_are_the_usual_level():
    def likely(rating=None, **fields):
        record = Record(game="chess", moves=["e4", "c5"], site="lichess.org", **fields)
        review = kibitz.review(record, judge="chess,nodes=1", rating=rating)
        return [each.probability for each in review.moves]

    assert likely(ratings={"white": 900})[0] == likely(900)[0]
    assert likely(ratings={"black": 2200})[1] == likely(2200)[1]
    assert likely(1500, ratings={"white": 900, "black": 2200}) == likely(1500)
    assert likely(900) != likely(2200)


@pytest.mark.parametrize(
    ("game", "suffix"), [("chess", "pgn"), ("shogi", "kif"), ("gomoku", "sgf")]
)
def test_an_annotated_record_keeps_the_game_and_its_comments(tmp_path, game, suffix):
    record = random_record(game, 1, 40, comments=["mine", *[None] * 39])
    review = kibitz.review(record, judge=f"{game},nodes=10")
    kibitz.write_review(review, tmp_path / f"a.{suffix}")
    (again,) = kibitz.read(tmp_path / f"a.{suffix}")
    assert again.moves == record.moves and again.comments[0].startswith("mine")
    assert review.lessons
    for move in review.lessons:
        assert f"Better: {move.best_notation}" in again.comments[move.ply - 1]


def test_a_coach_sees_the_mistake_that_recurs(tmp_path):
    games = [SCHOLARS_MATE, "e4 e5 Qh5 Nc6 Bc4 Nf6 Qxf7#", "d4 d5 c4 e6"]
    records = [
        Record(game="chess", moves=each.split(), players={"black": "Pupil"}) for each in games
    ]
    records.insert(1, Record(game="chess", moves=["a3"], players={"white": "Other"}))
    kibitz.write(records, tmp_path / "a.pgn")
    made = kibitz.coach(tmp_path / "a.pgn", "pupil", judge="chess,nodes=100")
    assert (made.games, made.misses[0].games, made.misses[0].move.notation) == (3, [1, 2], "Nf6")
    assert [(each.name, each.moves) for each in made.phases] == [("opening", 8)]
    assert made.openings[0].name.startswith("Black: e4 e5")
    assert made.estimate.low <= made.estimate.rating <= made.estimate.high
    kibitz.write(made.puzzles, tmp_path / "puzzles.pgn")
    puzzle = next(kibitz.read(tmp_path / "puzzles.pgn"))
    assert puzzle.start.startswith("r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b")
    assert puzzle.moves == made.misses[0].move.line
    with pytest.raises(KibitzError, match="Pupil"):
        kibitz.coach(tmp_path / "a.pgn", "Pupl")


def test_a_coach_names_what_is_left_out_and_writes_no_empty_puzzles(tmp_path, caplog):
    first = Record(game="gomoku", size=15, moves=["h8"], players={"black": "Pupil"})
    kibitz.write([first, replace(first, size=20)], games := tmp_path / "a.sgf")
    (puzzles := tmp_path / "puzzles.sgf").write_text("mine")
    main(
        ["review", str(games), "--player", "Pupil", "--judge", "gomoku,nodes=1", "-o", str(puzzles)]
    )
    assert "Left out 1 game" in caplog.text and "is not written" in caplog.text
    assert puzzles.read_text() == "mine"


def test_a_mislabelled_gomoku_record_is_coached_from_its_set_up_stones(tmp_path):
    (path := tmp_path / "a.sgf").write_text(
        "(;GM[1]SZ[15]PW[Pupil]AB[hh][ih][jh][kh]AW[gh][cc][dc][ec][fc];W[ao];B[lh])"
    )
    made = kibitz.coach(path, "Pupil", game="gomoku", judge="gomoku,nodes=100")
    assert made.puzzles[0].start == nth_game(path, 1, "gomoku").start is not None


@pytest.mark.parametrize(
    "moves", ["e4 e5 Bc4 Nf6 d3", "e4 c6 d4 d5 e5", "c4 e5 Nc3 Nf6 g3", "d4 d5 Bf4 Nf6 e3"]
)
def test_a_sound_opening_gets_no_label(moves):
    record = record_of(board_after("chess", moves))
    review = kibitz.review(record, judge="chess-nnue,nodes=50000")
    assert [each.label for each in review.moves] == [None] * 5
