import json

import pytest
from helpers import CASES

SUFFIX = ".expected.json"
FILES = [
    path.with_name(path.name.removesuffix(SUFFIX)) for path in sorted(CASES.rglob(f"*{SUFFIX}"))
]


def resaved(data):
    """The same text as other programs and systems would save it."""
    for encoding in ("utf-8-sig", "utf-16") if data[:2] != b"\xff\xfe" else ("utf-16",):
        try:
            text = data.decode(encoding).replace("\r\n", "\n")
        except UnicodeError:
            return
        for line_end in ("\r\n", "\r", "\r\r\n", " \n"):
            yield text.replace("\n", line_end).encode()
        for other in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"):
            yield text.encode(other)
        yield f"\n\n{text.rstrip()}".encode()
        yield f"Games from the club evening\n\n{text}".encode()
        return


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_case(path, read):
    expected = json.loads(path.with_name(path.name + SUFFIX).read_text("utf-8"))
    # Only a Gomocup name means anything.
    name = path.name if path.name[0].isdigit() else "record"
    for data in [path.read_bytes(), *resaved(path.read_bytes())]:
        games, report = read(data, name)
        assert (len(games), report.skipped) == (len(expected["games"]), expected["skipped"]), data[
            :80
        ]
        for game, wanted in zip(games, expected["games"], strict=True):
            assert {key: game.as_dict().get(key) for key in wanted} == wanted
