import io
import json
import os
import signal
import subprocess
import sys
from importlib import resources

import pytest
from helpers import GAMES, write_games

import kibitz
from kibitz.cli import terminal
from kibitz.cli.main import main

EVAL_KEYS = {
    "games",
    "positions",
    "top1",
    "top1_low",
    "top1_high",
    "top3",
    "log_loss",
    "result_accuracy",
    "around1",
    "baseline",
}
KIBITZ = [sys.executable, "-m", "kibitz"]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        main(list(map(str, arguments)))
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in arguments else output

    return run


def test_the_whole_job(run, tmp_path):
    write_games(tmp_path / "私の 棋譜.kif", "shogi", 60, players={"black": "\x1b[2J[red]青葉"})
    write_games(tmp_path / "a.csa", "shogi", 3, 100)
    write_games(tmp_path / "b.csa", "shogi", 2, 200)
    assert "[red]青葉 (60)" in run("info", "私の 棋譜.kif")
    assert (
        run("prepare", "*.kif", "-o", "set", "--json").items() >= {"read": 60, "skipped": 0}.items()
    )

    trained = run(
        "train",
        "set",
        "-o",
        "m.kibitz",
        "--samples",
        200,
        "--test",
        "a.csa",
        "--test",
        "b.csa",
        "--json",
    )
    assert trained.keys() >= {"games", "samples", "seconds", "parameters", "validation", "test"}
    assert (trained["samples"], trained["test"]["games"]) == (200, 5)
    scores = run("eval", "m.kibitz", "a.csa", "b.csa", "--json")
    assert {key: scores[key] for key in trained["test"]} == pytest.approx(trained["test"])
    assert trained["test"].keys() >= EVAL_KEYS
    assert "39 positions" in run(
        "eval", "m.kibitz", "a.csa", "--side", "second", "--min-ply", 4, "--no-bullet"
    )

    predicted = run("predict", "m.kibitz", "--moves", "7g7f", "--json")
    assert (predicted.keys(), predicted["moves"][0].keys()) == (
        {"moves", "win", "draw", "loss"},
        {"move", "probability"},
    )
    assert run("predict", "m.kibitz", "--moves", "▲７六歩").startswith("White to move")
    assert run("info", "m.kibitz", "--json")["metrics"]["test"] == trained["test"]
    assert "200 samples" in run("info", "m.kibitz")
    played = run("match", "m.kibitz", "random", "--games", 2, "--json")
    assert played.keys() == {
        "games",
        "wins",
        "draws",
        "losses",
        "repeats",
        "score",
        "elo",
        "elo_low",
        "elo_high",
        "forfeits",
        "llr",
        "sprt",
        "interrupted",
    }


def test_terminal_codes_in_names_are_not_passed_on(run, tmp_path):
    write_games(tmp_path / "a.jsonl", "chess", 1, players={"black": "\x1b[2J"})
    assert "\x1b" not in run("info", "a.jsonl")


def test_convert_reports_even_when_nothing_is_read(run, tmp_path):
    (tmp_path / "a.pgn").write_text('[Event "x"]\n\n1. e4 e4 2. d4 d5 3. c4 *')
    with pytest.raises(SystemExit, match="No games were found"):
        run("convert", "a.pgn", "--to", "jsonl", "--report", "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["read"], report["skipped"]) == (0, 1)
    (problem,) = report["problems"]
    assert (problem["file"], problem["game"], problem["line"]) == ("a.pgn", 1, 3)
    assert problem["reason"] == 'illegal move "e4" at move 1'


def test_review_is_told_the_game(run, tmp_path):
    (tmp_path / "a.sgf").write_text("(;GM[1]SZ[15]PB[a];B[hh];W[ii])")
    quick = ["--game", "gomoku", "--judge", "gomoku,mode=value", "--json"]
    assert len(run("review", "a.sgf", *quick)["moves"]) == 2
    assert run("review", "a.sgf", "--player", "a", *quick)["games"] == 1


def test_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"1. e4 e5 1-0")))
    assert json.loads(run("convert", "-", "--to", "jsonl", "-o", "-"))["moves"] == ["e2e4", "e7e5"]


def test_convert_takes_filters(run, tmp_path):
    write_games(tmp_path / "a.jsonl", "chess", 2, players={"white": "A"})
    write_games(tmp_path / "b.jsonl", "chess", 3, players={"white": "B, C"})
    assert (
        run("convert", ".", "--to", "pgn", "--player", "b, c", "--player", "z").count("[Event") == 3
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train nowhere -o a.kibitz", "no file or folder 'nowhere'"),
        ("train . -o nowhere/a.kibitz", "does not exist"),
        ("train . -o a.kibitz --minuts 5", "no option --minuts"),
        ("info .", "No games were found"),
        ("info . --ratings high", "such as 1400-1699"),
        ("predict a.kibitz", "no model file"),
        ("match random random", "--game"),
        ("convert . --to docx", "Choose from"),
        ("demo --game go", "no game called"),
    ],
)
def test_a_mistake_gets_one_message(run, arguments, message):
    with pytest.raises(SystemExit, match=f"^kibitz: .*{message}"):
        run(*arguments.split())


@pytest.mark.parametrize("game", GAMES)
def test_demo_games_are_small_and_sound(game):
    path = resources.files("kibitz") / "demo_games" / f"{game}.jsonl.xz"
    found = kibitz.describe(f"demo:{game}")
    assert len(path.read_bytes()) < 300_000
    assert (found["kinds"].keys(), found["skipped"]) == ({game}, 0)
    assert found["games"] > 1000


@pytest.mark.skipif(sys.platform == "win32", reason="A file name cannot hold a colon there.")
def test_a_file_named_like_the_demo_games_is_read_in_their_place(run, tmp_path):
    with pytest.raises(kibitz.KibitzError, match="no game called 'go'"):
        kibitz.describe("demo:go")
    (tmp_path / "demo:chess").write_text("1. e4 e5 1-0")
    assert kibitz.describe("demo:chess")["games"] == 1


def test_demo(run, tmp_path):
    (tmp_path / "demo-chess.kibitz").write_text("mine")
    output = run("demo", "--game", "chess", "--minutes", 0.01)
    assert all(
        words in output
        for words in ("synthetic", "baseline", "random mover", "demo-chess-2.kibitz")
    )
    assert (tmp_path / "demo-chess.kibitz").read_text() == "mine"


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send one process a Ctrl-C")
def test_ctrl_c_leaves_a_model(tmp_path):
    games = write_games(tmp_path / "a.jsonl", "chess", 30)
    command = [*KIBITZ, "train", games, "-o", tmp_path / "m.kibitz", "--minutes", "9", "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        next(line for line in process.stderr if "samples/s" in line)
        process.send_signal(signal.SIGINT)
        output, messages = process.communicate()
    assert (process.returncode, json.loads(output)["interrupted"]) == (130, True)
    assert "Traceback" not in messages
    assert kibitz.load(tmp_path / "m.kibitz").predict().moves


def test_a_closed_pipe_ends_quietly(tmp_path):
    games = write_games(tmp_path / "a.jsonl", "gomoku", 2000)
    with subprocess.Popen(
        [*KIBITZ, "convert", games], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_reference_network_is_trained_drawn_and_reviews_a_game(run, tiny_model, tmp_path):
    write_games(tmp_path / "a.pgn", "chess", 60, plies=8)
    base = tiny_model("chess", "policy-cnn")
    flags = "--arch value-cnn --recipe adam --decisive --no-augment --samples 200 --curves c.csv"
    assert "Winner predicted" in run(
        "train", "a.pgn", "-o", "v.kibitz", "--from", base, *flags.split()
    )
    assert run("info", "v.kibitz", "--json")["data"]["games_with_result"] <= 40
    assert "adam recipe, from policy-cnn.kibitz" in run("info", "v.kibitz")
    assert run("predict", "v.kibitz").startswith("White to move: win")
    assert run("predict", base).startswith("White to move\n")
    run("curves", "v.kibitz", base, "-o", "both.csv")
    assert (tmp_path / "both.csv").read_text().startswith((tmp_path / "c.csv").read_text())

    review = ("review", "a.pgn", "--model", "v.kibitz", "--judge", "v.kibitz", "--index", 2)
    moves = run(*review, "--json")["moves"]
    assert moves[0].keys() >= {"ply", "move", "probability", "best", "credit", "label"}
    credit = moves[1]["credit"] - moves[2]["credit"]
    shown = run(*review, "--plies", "2-3")
    assert f"Plies 2 to 3 earn black {100 * credit:+.1f} percentage points" in shown


def test_progress_that_goes_to_a_file_does_not_repeat_a_line(monkeypatch, capsys):
    monkeypatch.setattr(terminal, "_SECONDS_BETWEEN_LINES", 0)
    with terminal.progress_bar() as update:
        for done in (0.1, 0.101, 0.2):
            update(done, "of an hour")
    assert capsys.readouterr().err.splitlines() == [" 10%  of an hour", " 20%  of an hour"]
