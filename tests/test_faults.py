"""Whatever goes wrong, an output is the old one or the new one, and the message names the cause."""

import errno
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import read_all, write_games

import kibitz
from kibitz import KibitzError
from kibitz.data.preparing import DATASET
from kibitz.files import OLD_VERSIONS, open_output, scratch_folder
from kibitz.model import file as model_file

RUNS = {
    "prepare": lambda games, output: kibitz.prepare(games, output),
    "train": lambda games, output: kibitz.train(games, output, samples=64),
    "generate": lambda _, output: kibitz.generate("random", output, game="gomoku", games=2),
    "improve": lambda _, output: kibitz.improve("gomoku", output, minutes=0.01, size=9, nodes=2),
}
#: Dies, as if killed, just before its Nth rename: the only moments at which an output changes.
DYING = """
import os, sys, kibitz
left = int(sys.argv[1])
def dying(rename):
    def counted(*arguments):
        global left
        if not (left := left - 1):
            os._exit(9)
        rename(*arguments)
    return counted
os.rename, os.replace = dying(os.rename), dying(os.replace)
"""


@pytest.fixture
def games(tmp_path, monkeypatch):
    (folder := tmp_path / "私の 棋譜").mkdir()
    monkeypatch.chdir(folder)
    return write_games(folder / "対局 1.sgf", "gomoku", 30, plies=10)


def dies(rename, call):
    code = subprocess.run([sys.executable, "-c", DYING + call, str(rename)]).returncode
    assert code in (0, 9)
    return code == 9


def names():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize(
    ("call", "new"),
    [
        ("kibitz.prepare('対局 1.sgf', 'out')", 30),
        ("kibitz.generate('random', 'out', game='gomoku', games=5)", 5),
    ],
)
def test_a_kill_leaves_the_old_dataset_or_the_new(games, tmp_path, call, new):
    old, found = write_games(tmp_path / "old.sgf", "gomoku", 2), []
    for rename in range(1, 20):
        kibitz.prepare(old, "out")
        shutil.rmtree(OLD_VERSIONS, ignore_errors=True)
        Path("out/.mine").write_text("mine")
        is_dead = dies(rename, call)
        # Two renames swap the folders. A kill between them is put right by the next run.
        with open_output("out", DATASET):
            found.append(len(read_all("out")[0]))
        assert Path("out/.mine").read_text() == "mine"
        if found[-1] == new:
            assert len(read_all(Path(OLD_VERSIONS, "out", "1"))[0]) == 2
        if not is_dead:
            break
    assert found == sorted(found) and set(found) == {2, new} and len(found) > 3
    assert names() == [OLD_VERSIONS, "out", games.name]


@pytest.mark.parametrize(
    ("call", "rename"),
    [
        # The dataset takes two renames, and the checkpoint one.
        ("kibitz.train('対局 1.sgf', 'out', samples=64)", 4),
        ("kibitz.improve('gomoku', 'out', minutes=0.01, size=9, nodes=2)", 6),
    ],
)
def test_a_kill_leaves_the_old_model_and_the_same_command_finishes(games, call, rename):
    kibitz.load("chess").save("out")
    assert dies(rename, call) and kibitz.load("out").predict().moves
    assert kibitz.load("out").game == "chess" and len(names()) > 2
    eval(call)
    assert kibitz.load("out").game == "gomoku"
    assert names() == [OLD_VERSIONS, "out", games.name]


def test_what_a_killed_convert_left_is_cleared_by_the_next(games):
    for output in ("out.sgf", "each/"):
        call = f"kibitz.convert('対局 1.sgf', {output!r})"
        assert dies(1, call)
        assert any(name.endswith(".partial") for name in names())
        eval(call)
    assert names() == ["each", "out.sgf", games.name]


@pytest.mark.parametrize("run", ["train", "describe"])
def test_a_full_temporary_folder_is_named(games, monkeypatch, run):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    for module in ("preparing", "overview"):
        monkeypatch.setattr(f"kibitz.data.{module}.distinct_by_key", full)
    named = f"temporary folder {re.escape(tempfile.gettempdir())}: No space.*TMPDIR"
    with pytest.raises(KibitzError, match=named):
        getattr(kibitz, run)(games)
    with pytest.raises(KibitzError, match="Cannot write out: No space"):
        kibitz.prepare(games, "out")


def test_a_killed_runs_temporary_files_go_and_a_living_runs_stay(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", None)
    (tmp_path / "kibitz-mine").mkdir()
    call = """
from kibitz.files import scratch_folder
with scratch_folder() as folder:
    (folder / 'dead').touch()
    os.rename(folder, folder)
"""
    assert dies(1, call) and list(tmp_path.rglob("dead"))
    with scratch_folder() as living, scratch_folder():
        assert living.exists() and not list(tmp_path.rglob("dead"))
    assert [path.name for path in tmp_path.iterdir()] == ["kibitz-mine"]


@pytest.mark.parametrize("run", RUNS)
def test_two_runs_cannot_share_an_output(games, run):
    with open_output("out", DATASET), ThreadPoolExecutor(1) as other:
        refusal = other.submit(RUNS[run], games, "out").exception()
    assert isinstance(refusal, KibitzError) and "Another run is writing" in str(refusal)
    assert names() == [games.name]


@pytest.mark.parametrize("run", RUNS)
@pytest.mark.parametrize(
    ("code", "message"),
    [(errno.ENOSPC, "No space.*Make room"), (errno.EROFS, "Read-only.*another")],
)
def test_a_disk_that_refuses_keeps_the_old_output(games, monkeypatch, run, code, message):
    if run in ("prepare", "generate"):
        kibitz.prepare(games, "out")
    else:
        kibitz.load("chess").save("out")
    old = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    def refusing(usual):
        def here(path, *arguments, **options):
            if Path.cwd() in path.absolute().parents and arguments[:1] not in (("r",), ("rb",)):
                raise OSError(code, os.strerror(code))
            return usual(path, *arguments, **options)

        return here

    with monkeypatch.context() as disk, pytest.raises(KibitzError, match=message):
        for name in ("open", "mkdir"):
            disk.setattr(Path, name, refusing(getattr(Path, name)))
        RUNS[run](games, "out")
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == old


@pytest.mark.parametrize("run", ["prepare", "train"])
def test_empty_input_is_named(games, run):
    games.write_bytes(b"")
    with pytest.raises(KibitzError, match="No games were found"):
        RUNS[run](games, "out")
    assert names() == [games.name]


def test_a_model_named_among_the_records_is_not_passed_over(games):
    kibitz.load("gomoku").save("other.kibitz")
    with pytest.raises(KibitzError, match=r"other\.kibitz is a model"):
        kibitz.evaluate("gomoku", ["other.kibitz", games])
    assert kibitz.evaluate("gomoku", games.parent).games == 30


def test_foreign_and_oversized_models_are_refused_and_run_nothing(games, monkeypatch):
    Path("pickled.kibitz").write_bytes(b"cos\nmkdir\n(S'ran'\ntR.")
    for path in ("pickled.kibitz", games):
        with pytest.raises(KibitzError, match="not a kibitz model"):
            kibitz.load(path)
    assert not Path("ran").exists()
    monkeypatch.setattr(model_file, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(KibitzError, match="more than a model's limit"):
        kibitz.load("chess")


def test_commands_need_no_terminal_and_no_utf8_locale(games):
    write_games("a.kif", "shogi", 1, plies=2, players={"black": "青葉"})
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for command in (["info", games], ["review", "a.kif", "--movetime", "0.01", "-o", "評.html"]):
        run = subprocess.run(
            [sys.executable, "-m", "kibitz", *command], env=plain, stdin=subprocess.DEVNULL,
            capture_output=True,
        )  # fmt: skip
        assert (run.returncode, b"\x1b" in run.stdout + run.stderr) == (0, False), run.stderr
    assert Path("評.html").exists()
