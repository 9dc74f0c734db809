import re
from pathlib import Path

from helpers import write_games

ROOT = Path(__file__).parent.parent


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("games").mkdir()
    write_games("games/a.pgn", "chess", 80)
    examples = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL
    )
    names = {}
    exec("\n".join(examples).replace("minutes=5", "samples=100"), names)
    assert len(names["openings"]) == 3
    assert len(names["played"]) == len(names["planes"])
