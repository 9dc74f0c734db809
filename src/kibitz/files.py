"""Writing files so that a crash leaves the old one or the new one, never half."""

import errno
import glob
import os
import secrets
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

from kibitz.errors import KibitzError

StrPath: TypeAlias = str | os.PathLike[str]

_SCRATCH = "scratch"
_WAYS_OUT: dict[int | None, str] = {
    errno.ENOSPC: " Make room, and run it again.",
    errno.EACCES: " Name another place.",
    errno.EROFS: " Name another place.",
}


def _hidden_stem(path: Path) -> str:
    """Short enough for any disk, and still this path's alone."""
    return f".{path.name[:40]}-{zlib.crc32(os.fsencode(path.name)):08x}"


def _scratch_beside(path: Path) -> Path:
    """An unused hidden name on the same disk as `path`, so that a rename can replace it."""
    return path.with_name(f"{_hidden_stem(path)}.{secrets.token_hex(4)}.partial")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a failure of the disk into a message with the cause and the way out."""
    try:
        yield
    except FileNotFoundError as cause:
        message = f"Cannot write {path}: the folder {path.parent} does not exist."
        raise KibitzError(message) from cause
    except OSError as cause:
        way_out = _WAYS_OUT.get(cause.errno, "")
        raise KibitzError(f"Cannot write {path}: {cause.strerror or cause}.{way_out}") from cause


def check_writable(path: Path) -> None:
    """Fails now, before the work that would be lost, if `replacing` could not write `path`."""
    if path.is_dir():
        raise KibitzError(f"Cannot write {path}: it is a folder. Name a file.")
    if path.exists() and not os.access(path, os.W_OK):
        raise KibitzError(f"Cannot write {path}: it is read-only.")
    if _is_device(path):
        return
    probe = _scratch_beside(path.resolve())
    with writing(path):
        probe.touch()
        probe.unlink()


@contextmanager
def claimed(path: Path, *companions: Path) -> Iterator[None]:
    """Keeps other runs from `path`, and clears up after one that was killed as it wrote there."""
    # It is slow to import, and an engine never needs it.
    from filelock import FileLock, Timeout

    if path.exists() and not (path.is_file() or path.is_dir()):
        yield
        return
    target = path.resolve()
    marker = target.with_name(f"{_hidden_stem(target)}.lock")
    lock = FileLock(marker, timeout=0, is_singleton=True)
    with writing(path):
        # The lock would make a missing folder.
        target.parent.stat()
        try:
            lock.acquire()
        except Timeout:
            raise KibitzError(
                f"Another run is writing {path}. Let it finish, or name another output."
            ) from None
    try:
        for each in (target, *companions):
            _clear_up(each.resolve())
        yield
    finally:
        with suppress(OSError):
            if lock.lock_counter == 1:
                marker.unlink()
        lock.release()


def _clear_up(target: Path) -> None:
    for scratch in target.parent.glob(f"{glob.escape(_hidden_stem(target))}.*.partial"):
        if not scratch.is_dir():
            scratch.unlink()
            continue
        # Between the two renames of `replacing_folder`, the new folder is whole.
        if (scratch / "old").exists() and not target.exists():
            _move_in(scratch, target)
        shutil.rmtree(scratch)


def _move_in(scratch: Path, target: Path) -> None:
    # Hidden files, such as a version control's, are not ours to drop.
    for hidden in (scratch / "old").glob(".*"):
        hidden.rename(scratch / "new" / hidden.name)
    (scratch / "new").rename(target)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends without an error."""
    check_writable(path)
    if _is_device(path):
        with path.open("wb") as device:
            yield device
        return
    target = path.resolve()
    scratch = _scratch_beside(target)
    try:
        with writing(path):
            with scratch.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """An empty folder that takes the place of `path` if the block ends without an error."""
    target = path.resolve()
    scratch = _scratch_beside(target)
    new, old = scratch / "new", scratch / "old"
    try:
        with writing(path):
            scratch.mkdir()
            new.mkdir()
            yield new
            if target.exists():
                target.rename(old)
            _move_in(scratch, target)
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder. Those that killed runs have left, which can be large, are removed."""
    from filelock import FileLock

    for left in Path(tempfile.gettempdir()).glob(f"kibitz-*/{_SCRATCH}"):
        # A lock that is held raises one of these too.
        with suppress(OSError):
            with FileLock(left.with_suffix(".lock"), timeout=0):
                shutil.rmtree(left)
            shutil.rmtree(left.parent)
    with tempfile.TemporaryDirectory(prefix="kibitz-", ignore_cleanup_errors=True) as outer:
        folder = Path(outer, _SCRATCH)
        with FileLock(folder.with_suffix(".lock")):
            folder.mkdir()
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)


def append(path: Path, data: bytes) -> None:
    """A failure can leave part of `data`, which the file's reader has to expect."""
    with writing(path), path.open("ab") as file:
        file.write(data)


def _is_device(path: Path) -> bool:
    """A pipe or /dev/null is written to, never replaced."""
    return path.exists() and not path.is_file()
