"""Turns the paths that a user names into streams of the plain files within them."""

import glob
import os
import re
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from kibitz.errors import KibitzError
from kibitz.files import OLD_VERSIONS, StrPath, is_working_file
from kibitz.games import game_named
from kibitz.language import phrase
from kibitz.records import archives
from kibitz.records.limits import MAX_NESTING
from kibitz.records.online.accounts import Account, parse_account
from kibitz.records.paths import Paths, listed
from kibitz.records.report import Problem, Report
from kibitz.records.stream import Stream, describe_damage
from kibitz.records.text import file_name

__all__ = ["DEMO_FOLDER", "STDIN", "Paths", "expand", "streams"]

STDIN = Path("-")
#: "demo:chess", and so on, name the synthetic games that come with kibitz.
_DEMO_PREFIX = "demo:"
DEMO_FOLDER = Path(__file__).parent.parent / "demo_games"


def expand(paths: Paths) -> list[Path]:
    """Return the paths to read, with patterns expanded and accounts downloaded to files.

    A missing path raises `KibitzError` before anything is read or downloaded.
    """
    found: list[Path | Account] = []
    for given in listed(paths):
        found += [account] if (account := parse_account(given)) else _matches(given)
    if not found:
        raise KibitzError("Name at least one file or folder of game records.")
    files = {}
    if accounts := [each for each in found if isinstance(each, Account)]:
        # The download code is slow to import, and local files never need it.
        from kibitz.records.online.fetching import fetch

        files = fetch(accounts)
    return [files[each] if isinstance(each, Account) else each for each in found]


def _matches(given: StrPath) -> list[Path]:
    """Return the path if it exists, or else the matches of a glob pattern, or the demo games."""
    text = os.path.expanduser(given)  # noqa: PTH111 (Path's raises on an unknown user)
    exists = text == "-" or os.path.exists(text)  # noqa: PTH110 (Path's can raise)
    matches = [text] if exists else sorted(glob.glob(text, recursive=True))  # noqa: PTH207
    if not matches and text.startswith(_DEMO_PREFIX):
        return [DEMO_FOLDER / f"{game_named(text.removeprefix(_DEMO_PREFIX)).name}.jsonl.xz"]
    if not matches:
        raise KibitzError(f"There is no file or folder {text!r}.")
    if exists and text.endswith(".kibitz") and Path(text).is_file():
        raise KibitzError(
            f"{text} is a model, but game records are needed here. Score one model at a time, "
            "or use --from to continue training a model."
        )
    return list(map(Path, matches))


def streams(paths: Iterable[Path], report: Report) -> Iterator[Stream]:
    """Yield a stream for each plain file in `paths`, looking inside folders and archives.

    Each stream must be read before the next is asked for. Damage is added to `report`.
    """
    for path in paths:
        if path == STDIN:
            yield from _unpack(Stream("standard input", sys.stdin.buffer.read), report)
            continue
        is_folder = path.is_dir()
        # Strings and descriptors are faster than `Path` and `open`. When each file holds one game,
        # opening the files is most of the work.
        for file in _walk(path, report, set()) if is_folder else [str(path)]:
            try:
                descriptor = os.open(file, os.O_RDONLY | getattr(os, "O_BINARY", 0))
            except OSError as cause:
                report.add(Problem(_display_name(file), None, None, describe_damage(cause)))
                continue
            try:
                on_disk = file if is_folder or path.is_file() else None
                yield from _unpack(
                    Stream(_display_name(file), partial(os.read, descriptor), on_disk), report
                )
            finally:
                os.close(descriptor)


def _display_name(path: str) -> str:
    """Return a path for messages, guessing the encoding of a name that cannot be printed."""
    return path if path.isprintable() else file_name(os.fsencode(path))


def _walk(folder: Path, report: Report, visited: set[Path]) -> Iterator[str]:
    """Yield the visible files below `folder` in name order, visiting each folder only once."""
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as cause:
        report.add(Problem(_display_name(str(folder)), None, None, describe_damage(cause)))
        return
    for entry in entries:
        if entry.name.startswith("."):
            if entry.is_file() and not is_working_file(entry.name):
                report.pass_over(_display_name(entry.path), phrase("it is hidden"))
        elif entry.is_dir():
            yield from _walk(Path(entry), report, visited)
        elif entry.is_file():
            yield entry.path


def _unpack(stream: Stream, report: Report, depth: int = 0) -> Iterator[Stream]:
    """Yield `stream` if it is a plain file, or else the plain files that it holds."""
    members = archives.members(stream)
    if "/__MACOSX/" in stream.name or "\\__MACOSX\\" in stream.name:
        report.pass_over(stream.name, phrase("it is a note of the system's"))
    elif members is None:
        yield stream
    elif depth == MAX_NESTING:
        stream.damage = f"archives nest deeper than the limit of {MAX_NESTING}"
    else:
        while True:
            try:
                member = next(members, None)
            except KibitzError:
                raise
            except Exception as cause:  # Each archive library has its own exceptions.
                stream.damage = stream.damage or describe_damage(cause)
                break
            if member is None:
                break
            # An archive of a folder may include the old versions that kibitz keeps of outputs.
            if OLD_VERSIONS in re.split(r"[/\\]", member.name.removeprefix(stream.name)):
                report.pass_over(member.name, phrase("it is an old version"))
            else:
                yield from _unpack(member, report, depth + 1)
    if stream.damage:
        problem = Problem(stream.name, None, None, stream.damage)
        if problem not in report.problems[-1:]:
            report.add(problem)
