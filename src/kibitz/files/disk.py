"""Writing so that a crash leaves the old file or the new one, never half."""

import errno
import glob
import os
import re
import secrets
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

from kibitz.errors import KibitzError
from kibitz.files.temporary import is_temporary, no_room

StrPath: TypeAlias = str | os.PathLike[str]

_WAYS_OUT: dict[int | None, str] = {
    errno.ENOSPC: " Make room, and run it again.",
    errno.EDQUOT: " Make room, and run it again.",
    errno.EACCES: " Name another place.",
    errno.EROFS: " Name another place.",
}


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a failure of the disk into a message with the cause and the way out."""
    try:
        yield
    except FileNotFoundError as cause:
        message = f"Cannot write {path}: the folder {path.parent} does not exist."
        raise KibitzError(message) from cause
    except OSError as cause:
        if is_temporary(path):
            raise no_room(cause) from cause
        way_out = _WAYS_OUT.get(cause.errno, "")
        raise KibitzError(f"Cannot write {path}: {cause.strerror or cause}.{way_out}") from cause


def hidden_beside(path: Path, ending: str) -> Path:
    """Short enough for any disk, and still this path's alone."""
    return path.with_name(f".{path.name[:40]}-{zlib.crc32(os.fsencode(path.name)):08x}.{ending}")


def is_working_file(name: str) -> bool:
    """Whether `hidden_beside` made the name."""
    return bool(re.fullmatch(r"\..*-[0-9a-f]{8}\.(lock|unfinished|\w+\.partial)", name))


def draft_beside(path: Path) -> Path:
    """An unused hidden name on the same disk as `path`, so that a rename can replace it."""
    return hidden_beside(path, f"{secrets.token_hex(4)}.partial")


def drafts_beside(path: Path) -> list[Path]:
    return list(path.parent.glob(f"{glob.escape(hidden_beside(path, '').name)}*.partial"))


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other runs from `path`."""
    # It is slow to import, and an engine never needs it.
    from filelock import FileLock, Timeout

    target = path.resolve()
    # Many disks ignore case.
    marker = hidden_beside(target.with_name(target.name.casefold()), "lock")
    lock = FileLock(marker, timeout=0)
    with writing(path):
        try:
            lock.acquire()
        except Timeout:
            raise KibitzError(
                f"Another run is writing {path}. Let it finish, or name another output."
            ) from None
    try:
        yield
    finally:
        # Windows refuses, but there the library removes it.
        with suppress(OSError):
            marker.unlink()
        lock.release()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """For kibitz's own notes, of which no old version is wanted."""
    draft = draft_beside(path)
    try:
        with writing(path):
            with synced(draft) as file:
                yield file
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def synced(path: Path) -> Iterator[BinaryIO]:
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def append(path: Path, data: bytes) -> None:
    """A failure can leave part of `data`, which the file's reader has to expect."""
    with writing(path), path.open("ab") as file:
        file.write(data)


def copy_permissions(old: Path, new: Path) -> None:
    """As far as this user and this disk allow."""
    if sys.platform != "win32":
        for owner in ((-1, old.stat().st_gid), (old.stat().st_uid, -1)):
            with suppress(OSError):
                os.chown(new, *owner)
    with suppress(OSError):
        # Unlike `copymode` it copies access lists, but also the times.
        shutil.copystat(old, new)
        os.utime(new)


def contents(path: Path) -> list[Path]:
    """A file itself, or what is visible in a folder."""
    if path.is_dir():
        return sorted(each for each in path.iterdir() if not each.name.startswith("."))
    return [path] if path.exists() else []


def is_device(path: Path) -> bool:
    """A pipe or /dev/null is written to, never replaced."""
    return path.exists() and not (path.is_file() or path.is_dir())


def is_free(path: Path) -> bool:
    """Nothing is there, or only an empty file or folder."""
    return not (path.stat().st_size if path.is_file() else contents(path))


def stamp(path: Path) -> str:
    """It changes when a file or dataset is written to, and not when it is moved."""
    return " ".join(f"{each.st_size}@{each.st_mtime_ns}" for each in map(os.stat, contents(path)))
