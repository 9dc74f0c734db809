import datetime
import threading

import numpy as np
import pytest
from helpers import board_after

import kibitz
from kibitz.analysis.people import ratings_in
from kibitz.games import GAMES
from kibitz.play import habits
from kibitz.play.turn import Limits, Turn
from kibitz.protocols.dialects import USI
from kibitz.protocols.engine.universal import UniversalEngine
from kibitz.protocols.players import own_player
from kibitz.time_control import TimeControl

A_QUEEN_AND_A_ROOK_DOWN = "6k1/pp3ppp/8/8/2B5/2N5/PPP2PPP/3RQ1K1 b - - 0 25"
#: Black gives away the queen, a bishop and a knight.
THROWN_AWAY = "e4 e5 Nf3 Qh4 Nxh4 Ba3 Nxa3 Nf6 d3 Nxe4 dxe4"
DEAD_LEVEL = "8/5pk1/6p1/7p/r6P/6P1/4RPK1/8 w - - 0 45"
MIDDLE = "e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6 d3 d6 O-O O-O Re1 a6 Bb3 Ba7 h3 h6 Nbd2 Re8"


def thoughts(text, board, count=40, **turn):
    player, random = own_player(text, is_limited=True), np.random.default_rng(0)
    return [player.think(Turn(board, **turn), random) for _ in range(count)]


def always(monkeypatch, ending):
    def chances(_game, asked, seen):
        return 1.0 * habits.where_possible(asked, seen) * (asked == ending)

    monkeypatch.setattr(habits, "chances", chances)


@pytest.mark.parametrize(
    ("text", "resigns"),
    [
        ("chess,rating=1400", True),
        ("chess,rating=1400,resign=false", False),
        ("chess,nodes=2", False),
        ("chess-nnue,nodes=100", False),
        ("chess-nnue,nodes=100,resign=true", True),
    ],
)
def test_only_a_level_resigns_unless_asked(text, resigns):
    found = thoughts(text, board_after("chess", THROWN_AWAY), 100)
    assert any(each.resigns for each in found) == resigns


def test_nobody_resigns_a_game_that_is_not_lost(monkeypatch):
    always(monkeypatch, "resignation")
    # Far behind in material, with a mate in two.
    mating = board_after("chess", start="1r4k1/5ppp/8/8/8/1r6/q3RPPP/4R1K1 w - - 0 30")
    others = board_after("chess", MIDDLE), board_after("shogi"), board_after("gomoku", "h8")
    for board in (mating, *others):
        assert not thoughts(f"{board.game},level=3", board, 1)[0].resigns


@pytest.mark.parametrize(
    ("game", "start", "moves", "given_plies", "resigns"),
    [
        ("chess", None, THROWN_AWAY, 0, True),
        ("chess", None, THROWN_AWAY, 3, True),
        ("chess", None, THROWN_AWAY, 4, False),
        ("chess", A_QUEEN_AND_A_ROOK_DOWN, "", 0, False),
        ("chess", A_QUEEN_AND_A_ROOK_DOWN, "h6 Qe8+ Kh7 Qxf7", 0, False),
        ("chess", "8/8/8/4k3/8/8/8/R3K3 w - - 0 1", "Ra4 Kd5 Ke2", 0, False),
        ("chess", "8/8/8/8/3k4/8/P7/K6Q b - - 0 1", "Ke5 a4 Kd4 a5", 0, False),
        # The rook ending is level until Black gives the rook away.
        ("chess", DEAD_LEVEL, "Kg1 Ra2 Rxa2", 0, True),
        ("shogi", "ten-piece", "", 0, False),
        ("shogi", "six-piece", "5a4b 7g7f 4b5b 8h3c+", 0, False),
    ],
)
def test_a_bot_resigns_only_what_it_threw_away(monkeypatch, game, start, moves, given_plies, resigns):  # fmt: skip
    monkeypatch.setattr(habits, "chances", lambda _game, _ending, _seen: [1])
    board = GAMES[game].board(moves, start)
    (thought,) = thoughts(f"{game},level=3", board, 1, given_plies=given_plies)
    assert thought.resigns == resigns


def test_a_handicap_is_resigned_only_after_a_real_game(tmp_path, monkeypatch):
    always(monkeypatch, "resignation")
    path = tmp_path / "games.jsonl"
    kibitz.match("shogi,level=1", "shogi,level=1", games=3, start="six-piece", output=path)
    lengths = [len(game.moves) for game in kibitz.read(path) if game.ending == "resignation"]
    assert lengths and min(lengths) >= 50


def test_a_resignation_ends_a_match_game_and_is_no_forfeit(tmp_path, monkeypatch):
    always(monkeypatch, "resignation")
    path = tmp_path / "games.pgn"
    result = kibitz.match("chess-nnue,nodes=500", "chess,level=1", games=4, output=path)
    assert (result.wins, result.forfeits) == (4, 0)
    # A sudden mate can come before the bot sees that it is lost.
    assert "resignation" in {game.ending for game in kibitz.read(path)}


def test_a_lost_opening_of_a_match_is_played_out(tmp_path, monkeypatch):
    always(monkeypatch, "resignation")
    (book := tmp_path / "book.pgn").write_text(f'[Event "?"]\n\n1. {THROWN_AWAY} *')
    path = tmp_path / "games.pgn"
    kibitz.match("chess-nnue,nodes=2000", "chess,level=1", games=1, openings=book, output=path)
    assert [game.ending for game in kibitz.read(path)] == ["checkmate"]


def test_a_saved_game_has_its_date_control_and_online_ratings(tmp_path, monkeypatch):
    always(monkeypatch, "agreement")
    for control, written in (({"clock": 60, "increment": 1}, "60+1"), ({}, None)):
        path, began = tmp_path / "games.pgn", datetime.date.today().isoformat()
        kibitz.match("chess,rating=fide:1400", "chess,level=2", games=1, output=path, **control)
        (game,) = kibitz.read(path)
        assert ratings_in(game) == {"white": (1410, "online"), "black": (1000, "online")}
        assert (game.winner, game.ending, game.time_control) == ("draw", "agreement", written)
        assert began <= game.date <= datetime.date.today().isoformat()


def test_a_draw_is_taken_when_worse_or_dead_level_and_by_levels_alone():
    def accepts(text, moves="", start=None):
        return own_player(text).accepts_draw(Turn(board_after("chess", moves, start=start)))

    assert accepts("chess,level=4", start=DEAD_LEVEL)
    assert accepts("chess,level=4", start=A_QUEEN_AND_A_ROOK_DOWN)
    assert not accepts("chess,level=4", "a6", A_QUEEN_AND_A_ROOK_DOWN)
    assert not accepts("chess,level=3", "e4")
    assert not accepts("chess,level=4,resign=false", start=DEAD_LEVEL)
    assert not accepts("chess-nnue", start=DEAD_LEVEL)


def test_a_level_repeats_only_when_it_is_behind():
    start = "6k1/pp3pp1/7p/8/2B5/2N5/PPP2PPP/3RQ1K1 w - - 0 25"
    board = board_after("chess", "Kh1 Kh7 Kg1 Kg8 Qe8+ Kh7 Qe1 Kg8", start=start)
    assert "e1e8" not in {board.text(each.move) for each in thoughts("chess,rating=1000", board)}
    perpetual = board_after(
        "chess", "Qe8+ Kh7 Qh5+ Kg8", start="6k1/6p1/8/7Q/8/qr6/r5PP/7K w - - 0 40"
    )
    assert "h5e8" in {perpetual.text(each.move) for each in thoughts("chess,level=3", perpetual)}


def test_a_level_mates_with_king_and_rook(tmp_path):
    kibitz.match(
        "chess,rating=1400", "chess-nnue,nodes=500", games=7, output=tmp_path / "games.pgn",
        start="8/8/8/4k3/8/8/8/R3K3 w - - 0 1", parallel=1,
    )  # fmt: skip
    endings = [game.ending for game in list(kibitz.read(tmp_path / "games.pgn"))[::2]]
    assert endings.count("checkmate") >= 3


def on_a_clock(left, control=TimeControl(600)):  # noqa: B008
    limits = Limits(clock=left, increment=control.increment, byoyomi=control.byoyomi)
    return {"limits": limits, "control": control, "other_clock": left}


def test_thought_is_short_for_a_recapture_and_on_a_short_clock():
    def seconds(moves, left):
        found = thoughts("chess,level=3", board_after("chess", moves), 5, **on_a_clock(left))
        return np.median([each.seconds for each in found])

    usual = seconds(MIDDLE, 500)
    assert 3 < usual < 30
    assert seconds("e4 e5 Nf3 Nc6 d4 exd4 Nxd4 Nxd4", 500) < usual / 2
    assert seconds(MIDDLE, 15) < usual / 3


@pytest.mark.parametrize("control", [TimeControl(60), TimeControl(1, 2), TimeControl(0, 0, 3)])
@pytest.mark.parametrize("game", ["chess", "shogi", "gomoku"])
def test_the_pace_never_takes_all_the_time(game, control, monkeypatch):
    monkeypatch.setattr(habits, "seconds", lambda *_: [1e6])
    for share in (1, 0.1, 0.001):
        turn = on_a_clock(share * control.base, control)
        (thought,) = thoughts(f"{game},level=1", board_after(game), 1, **turn)
        assert thought.seconds <= max(turn["limits"].allowance - Limits.overhead, 0)


@pytest.mark.parametrize(("options", "waits"), [("", 0), (",pace=true", 1)])
def test_only_pace_waits_and_it_can_be_stopped(options, waits):
    class Stop(threading.Event):
        def wait(self, timeout=None):
            waited.append(timeout)

    waited, board = [], board_after("chess", MIDDLE)
    (thought,) = thoughts(f"chess,level=3{options}", board, 1, stop=Stop(), **on_a_clock(500))
    assert len(waited) == waits
    assert all(each <= thought.seconds for each in waited)


def test_a_level_resigns_over_usi_what_it_threw_away_unless_told_not_to(monkeypatch):
    always(monkeypatch, "resignation")
    engine = UniversalEngine(USI, "shogi", (said := []).append)

    def resigns(*lines):
        for line in (*lines, "go byoyomi 1000"):
            engine.hear(line)
        engine.session.finish()
        return said[-1] == "bestmove resign"

    level = "position startpos moves 7g7f"
    # White leaves the bishop and then the rook to be taken.
    lost = f"{level} 3c3d 8h2b+ 8b3b 2b3b 9c9d 3b2a"
    assert not resigns("setoption name Level value 3", "isready", level)
    assert resigns(lost)
    assert not resigns("usinewgame", lost)
    assert not resigns(f"position sfen {GAMES['shogi'].starts['ten-piece']}")
    assert not resigns("setoption name LevelsResign value false", "isready", level)
    assert not resigns(lost)
