import re
import shlex
from pathlib import Path

import pytest
from helpers import write_games
from manual import ROOT, commands_in

import kibitz
from kibitz.cli.main import app, main
from kibitz.training.architectures import ARCHITECTURES

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.fixture
def run_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("games").mkdir()
    write_games("games/a.pgn", "chess", 80)

    def run(page):
        text, names = (ROOT / "docs" / page).read_text("utf-8"), {}
        examples = "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
        exec(examples.replace("minutes=5", "samples=100"), names)
        return names

    return run


def test_the_python_examples_run(run_examples):
    names = run_examples("guides/python.md")
    assert len(names["openings"]) == 3
    assert len(names["played"]) == len(names["planes"])
    assert names["best"] == names["model"].predict("e4 c5", rating=1500).moves[0].move


def test_a_users_own_network_trains_and_then_plays_without_its_class(run_examples):
    run_examples("guides/custom-networks.md")
    del ARCHITECTURES["two-layer"]
    assert kibitz.match("mine.kibitz,mode=value", "mine.kibitz", games=2).games == 2
    with pytest.raises(kibitz.KibitzError, match=r"kibitz\.register"):
        kibitz.train("games", from_model="mine.kibitz")


def example_commands():
    for page in PAGES:
        for arguments in commands_in(page):
            yield pytest.param(arguments, id=f"{page.stem}: {' '.join(arguments)[:40]}")
    for name in (each for each in app if not each.startswith("-")):
        example = re.search(r"Example: kibitz (.+)", app[name].default_command.__doc__)
        yield pytest.param(shlex.split(example[1]), id=f"--help: {name}")


@pytest.mark.parametrize("arguments", list(example_commands()))
def test_every_example_is_a_command(arguments):
    command, *_ = app.parse_args(arguments, exit_on_error=False)
    assert command is app[arguments[0]].default_command


def test_the_readmes_commands_run(run_examples, capsys):
    """With small budgets. `serve` and `demo` have tests of their own."""
    write_games("mine.pgn", "chess", 12, plies=8, players={"white": "My Name"})
    write_games("game.pgn", "chess", 1, plies=6)
    budgets = {"train": ["--samples", "64"], "review": ["--movetime", "0.01"]}
    for name, *rest in commands_in(ROOT / "README.md"):
        if name not in ("serve", "demo"):
            small = ["--blocks", "1", "--channels", "8"] * ("--arch" in rest)
            rest = [{"100": "2", "other-games/": "games/"}.get(each, each) for each in rest]
            main([name, *rest, *budgets.get(name, []), *small])
    assert all(Path(each).exists() for each in ("my.onnx", "resnet.png", "review.html"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        headings = (
            re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.MULTILINE) if anchor else [""]
        )
        assert anchor in [
            re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
        ]
