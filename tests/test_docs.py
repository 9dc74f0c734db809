import re
from pathlib import Path

import pytest
from helpers import write_games

import kibitz
from kibitz.nets import ARCHITECTURES

ROOT = Path(__file__).parent.parent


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
    names = run_examples("python.md")
    assert len(names["openings"]) == 3
    assert len(names["played"]) == len(names["planes"])


def test_a_users_own_network_trains_and_then_plays_without_its_class(run_examples):
    run_examples("networks.md")
    del ARCHITECTURES["two-layer"]
    assert kibitz.match("mine.kibitz,mode=value", "mine.kibitz", games=2).games == 2
    with pytest.raises(kibitz.KibitzError, match=r"kibitz\.register"):
        kibitz.train("games", from_model="mine.kibitz")
