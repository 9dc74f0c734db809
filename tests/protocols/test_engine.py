import os
import random
import subprocess
import sys
import zipfile
from io import BytesIO

import chess
import chess.engine
import cshogi
import cshogi.usi
import pytest
from talking import ENGINE, talking

import kibitz
from kibitz.protocols.launcher import windows_program


@pytest.fixture(scope="module")
def uci(tiny_model):
    with chess.engine.SimpleEngine.popen_uci(
        [*ENGINE, str(tiny_model("chess"))], timeout=60
    ) as engine:
        yield engine


@pytest.mark.parametrize(
    "limit",
    [{"time": 0.05}, {"nodes": 1}, {"depth": 5}, {"white_clock": 0.001}, {"white_clock": 1, "black_clock": 1, "white_inc": 0.1, "remaining_moves": 20}],
)  # fmt: skip
def test_python_chess_gets_a_move_under_any_limit(uci, limit):
    result = uci.play(chess.Board(), chess.engine.Limit(**limit), info=chess.engine.INFO_ALL)
    assert result.info["pv"][0] == result.move


def test_lichess_bots_options_and_several_lines(uci):
    options = {"Move Overhead": 100, "Threads": 4, "Hash": 512, "SyzygyPath": "./syzygy/", "UCI_ShowWDL": True}  # fmt: skip
    lines = uci.analyse(chess.Board(), chess.engine.Limit(nodes=100), multipv=3, options=options)
    assert len({each["pv"][0] for each in lines}) == 3
    assert {each["wdl"].relative.total() for each in lines} == {1000}


def test_mates_count_moves(uci):
    board, limit = chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"), chess.engine.Limit(mate=2)
    for expected in (2, -1, 1):
        found = uci.analyse(board, limit)
        assert found["score"].relative.mate() == expected
        board.push(found["pv"][0])
    assert board.is_checkmate() and uci.play(board, limit).move is None


def test_chess960_castling_and_searchmoves(uci):
    board = chess.Board("4k3/8/8/8/8/8/8/4K2R w K - 0 1", chess960=True)
    castle = chess.Move.from_uci("e1h1")
    assert uci.play(board, chess.engine.Limit(nodes=9), root_moves=[castle]).move == castle


def test_pondering_through_a_game(uci):
    board, options = chess.Board(), {"UCI_LimitStrength": True, "UCI_Elo": 1800}
    for turn in range(6):
        result = uci.play(board, chess.engine.Limit(time=0.05), ponder=True, options=options)
        board.push(result.move)
        board.push(result.ponder if turn % 2 and result.ponder else next(iter(board.legal_moves)))
    assert board.ply() == 12


@pytest.mark.parametrize(
    ("go", "release"), [("infinite", "stop"), ("ponder movetime 1", "ponderhit")]
)
def test_an_endless_search_holds_its_move_but_is_ready(tiny_model, go, release):
    with talking(tiny_model("chess")) as ask:
        ask(
            "xboard",
            "uci",
            "position startpos moves f2f3 e7e5 g2g4",
            f"go {go}",
            until="info depth",
        )
        assert not any(line.startswith("bestmove") for line in ask("isready", until="readyok"))
        assert ask(release, until="bestmove")[-1] == "bestmove d8h4"
        assert ask("stop", "isready", until="readyok") == ["readyok"]


def test_the_handshake_loads_nothing_heavy():
    program = "import sys, kibitz; kibitz.run_engine('chess'); print(*sys.modules)"
    said = subprocess.run([sys.executable, "-c", program], input=b"\xef\xbb\xbfuci\r\n", capture_output=True).stdout.split()  # fmt: skip
    assert b"uciok" in said and not {b"numpy", b"cyclopts", b"onnxruntime"} & set(said)


@pytest.mark.parametrize(("game", "hello", "last"), [("chess", "uci", "isready"), ("shogi", "usi", "isready"), ("gomoku", "START 15", "DONE\nABOUT")])  # fmt: skip
def test_garbage_never_kills_it(tiny_model, game, hello, last):
    words = ["position", "startpos", "fen", "sfen", "moves", "e2e4", "7g7f", "go", "nodes", "depth", "mate", "searchmoves", "ponderhit", "stop", "setoption", "name", "value", "Hash", "MultiPV", "Player", "Level", "TURN", "BEGIN", "BOARD", "DONE", "TAKEBACK", "INFO", "rule", "START", "RESTART", "7,7", "3,4,1", "9,9,2", "99,0", "-1", "0", "9", "1e99", "nan", "²", "�", "\x00"]  # fmt: skip
    chance = random.Random(0)
    lines = [" ".join(chance.choices(words, k=chance.randint(1, 4))) for _ in range(1500)]
    text = "\n".join([hello, "INFO timeout_turn 1", *(f"{line}\nstop" for line in lines), last, ""])
    run = subprocess.run([*ENGINE, tiny_model(game)], input=text.encode(errors="surrogateescape"), capture_output=True)  # fmt: skip
    assert (run.returncode, run.stderr) == (0, b"")
    assert run.stdout.decode("ascii").splitlines()[-1].startswith(("readyok", "name="))


def test_a_mistake_is_told_and_still_answered(tiny_model):
    with talking(tiny_model("shogi")) as ask:
        assert "cannot play chess" in ask("uci", "isready", until="readyok")[-2]
        ask(f"setoption name player value {tiny_model('chess')}", "isready", until="readyok")
        said = ask("position startpos moves e2e5", "go", until="bestmove")
        assert "illegal move" in said[0] and said[1] == "bestmove (none)"


@pytest.mark.skipif(os.name == "nt", reason="the host cannot pass a working folder")
def test_cshogi_drives_a_launcher(tiny_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kibitz.load(tiny_model("shogi")).save("it's $mine.kibitz")
    (tmp_path / "bin").mkdir()
    launcher = kibitz.write_launcher("it's $mine.kibitz,level=3", tmp_path / "bin" / "my engine")
    monkeypatch.setenv("PATH", "")
    engine, board, moves = cshogi.usi.Engine(str(launcher)), cshogi.Board(), []
    engine.isready()
    engine.usinewgame()
    for limit in ({"byoyomi": 50}, {"btime": 500, "wtime": 500, "binc": 10, "winc": 10}, {"nodes": 5}, {}):  # fmt: skip
        engine.position(moves)
        moves.append(engine.go(**limit)[0])
        assert board.is_legal(board.move_from_usi(moves[-1]))
        board.push_usi(moves[-1])
    for sfen, expected in (("+R+R+B+BKGGGG/+P+P7/9/9/9/9/9/9/4k4 b 2P 1", "win"), ("4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1", "resign")):  # fmt: skip
        engine.position(sfen=f"sfen {sfen}")
        assert engine.go(byoyomi=50)[0] == expected
    engine.position(sfen="sfen 4k4/9/4P4/9/9/9/9/9/9 b G2r2b3g4s4n4l17p 1")
    assert engine.go_mate(byoyomi=10_000) == "G*5b"
    engine.position()
    assert engine.go_mate(byoyomi=10_000) == "nomate"
    engine.quit()


def test_a_launcher_replaces_only_a_launcher(tmp_path):
    for _ in range(2):
        path = kibitz.write_launcher("random", tmp_path / "engine")
    path.write_text("my notes")
    with pytest.raises(kibitz.KibitzError, match="left alone"):
        kibitz.write_launcher("random", path)


def test_the_windows_launcher_holds_a_script_that_runs(tmp_path):
    program = windows_program("random")
    assert program[:2] == b"MZ" and zipfile.ZipFile(BytesIO(program)).namelist() == ["__main__.py"]
    (tmp_path / "a.exe").write_bytes(program)
    assert b"usiok" in subprocess.run([sys.executable, tmp_path / "a.exe"], input=b"usi\n", capture_output=True).stdout  # fmt: skip


def test_gomocup(tiny_model):
    with talking(tiny_model("gomoku")) as ask:
        assert ask("ABOUT\r")[0].startswith('name="kibitz"')
        assert ask("START 5")[0].startswith("ERROR")
        assert ask("start 20 20") == ["OK"]
        four = [f"{x},{y},{owner}" for x in range(4) for y, owner in ((17, 1), (0, 2))]
        assert ask("INFO timeout_turn 100", "INFO folder /x", "BOARD", *four, "DONE") == ["4,17"]
        assert ask("TAKEBACK 4,17") == ask("TAKEBACK 3,17") == ask("TAKEBACK 3,0") == ["OK"]
        assert ask("TURN 0,0")[0].startswith("ERROR")
        assert ask("TURN 3,0") == ["4,0"]
        assert ask("SWAP") == ["UNKNOWN SWAP"]
        assert ask("RESTART") == ["OK"]
        # The sixth stone wins in freestyle, and is forbidden in renju.
        six = [f"{x},{y},{owner}" for x in (1, 2, 3, 5, 6) for y, owner in ((5, 1), (x * 3, 2))]
        assert ask("BOARD", *six, "DONE") == ["4,5"]
        assert ask("INFO rule 4", "BOARD", *six, "DONE")[0] != "4,5"
        assert ask("INFO rule 8", "BEGIN")[0].startswith("ERROR")


def test_a_usi_host_may_set_a_rank():
    with talking("shogi") as ask:
        ask("usi", "setoption name Rating value 10 kyu", "position startpos", until="usiok")
        # That level looks at one position, however long it may think.
        assert any(" nodes 1 " in line for line in ask("go byoyomi 5000", until="bestmove"))
