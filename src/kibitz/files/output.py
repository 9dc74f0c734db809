"""Opening an output, and putting a new version in its place."""

import logging
import os
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO

from kibitz.errors import KibitzError
from kibitz.files import disk
from kibitz.files.disk import StrPath, writing
from kibitz.files.identity import is_among
from kibitz.files.refusals import Kind, check_output
from kibitz.files.versions import Versions

log = logging.getLogger(__name__)

#: The outputs that are open, each with its thread.
_open: set[tuple[Path, int]] = set()


@contextmanager
def open_output(given: StrPath, kind: Kind, reads: Sequence[StrPath] = ()) -> Iterator["Output"]:
    """Claims a path before the work begins, and clears up after a run that was killed there.

    It refuses one of the paths that the run `reads`, a file of another kind, and a path that is
    open already. An `Output` is passed through, so that it can be handed to any writer.
    """
    if isinstance(given, Output):
        yield given
        return
    check_output(path := Path(given), kind, reads)
    if disk.is_device(path):
        yield Output(path, kind)
        return
    target = path.resolve()
    if (claim := (target, threading.get_ident())) in _open:
        raise KibitzError(f"{path} is named for two outputs. Give each a name of its own.")
    with disk.locked(path):
        _open.add(claim)
        try:
            with writing(path):
                for draft in disk.drafts_beside(target):
                    _clear_up(draft, target)
            yield Output(path, kind, reads)
        finally:
            _open.remove(claim)


class Output(os.PathLike[str]):
    """It may be written many times. Only what was there before the first is an old version."""

    def __init__(self, path: Path, kind: Kind, reads: Sequence[StrPath] = ()) -> None:
        self.path, self.kind, self._reads = path, kind, reads
        #: Clear it before a writing ends, and that will not take a finished result's place.
        self.is_finished = True
        #: Where the last writing went.
        self.saved = path
        #: The stamp of what this run has put in each place.
        self._own: dict[Path, str] = {}

    def __fspath__(self) -> str:
        return str(self.path)

    __str__ = __fspath__

    @contextmanager
    def file(self) -> Iterator[BinaryIO]:
        """It takes its place if the block ends without an error."""
        if disk.is_device(self.path):
            with self.path.open("wb") as device:
                yield device
            return
        draft = disk.draft_beside(usual := self.path.resolve())
        try:
            with writing(self.path):
                with disk.synced(draft) as file:
                    if usual.exists():
                        disk.copy_permissions(usual, draft)
                    yield file
                target = self._place().resolve()
                kept = Versions(target).keep(target) if self._is_worth_keeping(target) else None
                draft.replace(target)
                self._note(target, kept)
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def folder(self) -> Iterator[Path]:
        """An empty one, which takes its place if the block ends without an error."""
        draft = disk.draft_beside(target := self.path.resolve())
        new, old = draft / "new", draft / "old"
        with writing(self.path):
            draft.mkdir(0o700 if target.exists() else 0o777)
            try:
                new.mkdir()
                yield new
                if target.exists():
                    for like in disk.contents(target)[:1]:
                        for each in new.iterdir():
                            disk.copy_permissions(like, each)
                    disk.copy_permissions(target, new)
                target = self._place().resolve()
                is_kept = self._is_worth_keeping(target)
                if target.exists():
                    target.rename(old)
                _move_in(draft, target)
                if old.exists() and not is_kept:
                    shutil.rmtree(old)
                self._note(target, Versions(target).keep(old) if is_kept else None)
            finally:
                _clear_up(draft, target)

    def adopt(self) -> None:
        """What is there was left by an earlier sitting of this run, and needs no keeping."""
        self._own[self.path.resolve()] = disk.stamp(self.path)

    def _is_own(self, target: Path) -> bool:
        return self._own.get(target) == disk.stamp(target)

    def _is_worth_keeping(self, target: Path) -> bool:
        return not (disk.is_free(target) or self._is_own(target))

    def _place(self) -> Path:
        places = chain([self.path], self._places_beside())
        place = next(each for each in places if self.is_finished or self._takes_unfinished(each))
        if place not in (self.path, self.saved):
            log.warning(f"The run has not finished, so {self.path} stays. Saving to {place}.")
        self.saved = place
        return place

    def _places_beside(self) -> Iterator[Path]:
        # A link may lead to another disk, which the draft could not leave by a rename.
        is_indirect = self.path.is_symlink() or self.path.name in ("", "..")
        path = self.path.resolve() if is_indirect else self.path
        stem, suffix = (path.name, "") if self.kind.is_folder else (path.stem, path.suffix)
        for number in count(1):
            place = path.with_name(f"{stem}.partial{f'-{number}' * (number > 1)}{suffix}")
            if not place.is_symlink() and all(place.resolve() != each for each, _ in _open.copy()):
                yield place

    def _takes_unfinished(self, place: Path) -> bool:
        target = place.resolve()
        if not target.exists():
            return True
        if target.is_dir() != self.kind.is_folder:
            return False
        if not self._is_worth_keeping(target):
            return True
        mark = _unfinished_mark(target)
        is_unfinished = mark.exists() and mark.read_bytes() == disk.stamp(target).encode()
        return is_unfinished and not is_among(target, self._reads)

    def _note(self, target: Path, kept: Path | None) -> None:
        is_again, self._own[target] = target in self._own, disk.stamp(target)
        if self.is_finished:
            _unfinished_mark(target).unlink(missing_ok=True)
            for other in [each for each in self._own if each != target and self._is_own(each)]:
                shutil.rmtree(other) if other.is_dir() else other.unlink()
                _unfinished_mark(other).unlink(missing_ok=True)
        else:
            _unfinished_mark(target).write_bytes(self._own[target].encode())
        if kept:
            Versions(target).replaced(kept, self._reads)
        elif is_again:
            Versions(target).rewritten()


def _unfinished_mark(target: Path) -> Path:
    """It holds the stamp of what an interrupted run saved."""
    return disk.hidden_beside(target, "unfinished")


def _move_in(draft: Path, target: Path) -> None:
    # Hidden files, such as a version control's, are not ours to drop.
    for hidden in list((draft / "old").glob(".*")):
        hidden.rename(draft / "new" / hidden.name)
    (draft / "new").rename(target)


def _clear_up(draft: Path, target: Path) -> None:
    if not draft.is_dir():
        draft.unlink()
        return
    # Replacing a folder takes several renames. After the first, the new folder is whole.
    if (old := draft / "old").exists():
        if not target.exists():
            _move_in(draft, target)
        if any(old.iterdir()):
            versions = Versions(target)
            versions.replaced(versions.keep(old))
    shutil.rmtree(draft)
