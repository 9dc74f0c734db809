"""Runs each tutorial's commands in order, and the notebook's cells, on few games and small budgets."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from helpers import write_games
from manual import ROOT, commands_in

import kibitz
from kibitz.cli.main import main
from kibitz.experiments import timing
from kibitz.records import sources

TUTORIALS = ROOT / "docs/tutorials"
SMALL = {"--samples": "64", "--channels": "8", "--games": "4", "--count": "1", "--nodes": "20"}
SMALL |= {"--index": "3"}
#: The notebook resumes the tutorials' experiments, because it makes the same requests.
EXPERIMENT = {"minutes": 0.01, "channels": 8, "samples": 64}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # `serve` has tests of its own. Here it must only be given models that exist.
    monkeypatch.setattr(kibitz, "serve", lambda models, **_: list(map(kibitz.load, models)))


@pytest.fixture
def few_demo_games(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "DEMO_FOLDER", tmp_path)

    def replace(game, count):
        # A file's content decides how it is read, so it need not be compressed.
        write_games(Path("few.jsonl"), game, count, plies=12).rename(f"{game}.jsonl.xz")

    return replace


def follow(name):
    """Run a tutorial's commands, and check that each file which it tells you to open is there."""
    page = TUTORIALS / f"{name}.md"
    small = SMALL | {"--minutes": str(EXPERIMENT["minutes"])}
    for arguments in commands_in(page):
        if arguments[0] == "experiment" and "--minutes" not in arguments:
            arguments += ["--minutes", ""]
        flags = ["", *arguments]
        main([small.get(flag, word) for flag, word in zip(flags, arguments, strict=False)])
    text = page.read_text("utf-8")
    for path in re.findall(r"[Oo]pen `(.+?)`", text):
        assert Path(path).stat().st_size > 0
    return text


def test_training_a_first_model(few_demo_games):
    few_demo_games("chess", 80)
    Path("games").mkdir()
    write_games("games/a.pgn", "chess", 80)
    follow("first-model")
    assert kibitz.load("tuned.kibitz").game == "chess"


def test_reviewing_and_practising(capsys):
    follow("review-and-practise")
    printed, messages = capsys.readouterr()
    saved = re.findall(r"^Wrote (.+)\.$", messages, re.MULTILINE)
    assert saved == ["games.pgn", "review.html", "report.html", "worksheet.html"]
    assert "(you)" in printed
    assert "chess,rating=1200, in 4 games" in printed


def test_building_an_engine(few_demo_games):
    few_demo_games("chess", 80)
    (typed,) = re.findall(r"```text\n(uci\n.*?)```", follow("engine"), re.DOTALL)
    (program,) = Path().glob("my-engine*")
    said = subprocess.run(program.resolve(), input=typed, capture_output=True, text=True).stdout
    assert "info depth 6 " in said
    assert "bestmove" in said


def test_the_three_projects_and_their_notebook(few_demo_games, monkeypatch, capsys):
    monkeypatch.setattr(timing, "samples_per_second", lambda *_, **__: 1000)
    for game, name in (("shogi", "dlshogi"), ("gomoku", "cnn-gomoku"), ("chess", "chess-lstm")):
        few_demo_games(game, 400)
        follow(name)
        assert "paired 95% interval" in capsys.readouterr().out

    # The notebook's own logging would outlast this test.
    monkeypatch.setattr("logging.basicConfig", lambda **_: None)
    notebook = json.loads((TUTORIALS / "published-projects.ipynb").read_text("utf-8"))
    names = {"EXPERIMENT": EXPERIMENT}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]).replace("minutes=MINUTES", "**EXPERIMENT"), names)
    assert capsys.readouterr().out.count("The change is worth") == 3
