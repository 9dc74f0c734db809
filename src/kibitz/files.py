"""Writing files so that a crash leaves the old one or the new one, never half."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

from kibitz.errors import KibitzError

StrPath: TypeAlias = str | os.PathLike[str]


def _scratch_beside(path: Path) -> Path:
    """An unused hidden name on the same disk as `path`, so that a rename can replace it."""
    return path.with_name(f".{path.name[:40]}.{secrets.token_hex(4)}.partial")


def _cannot_write(path: Path, cause: OSError) -> KibitzError:
    if isinstance(cause, FileNotFoundError):
        return KibitzError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    return KibitzError(f"Cannot write {path}: {cause.strerror or cause}.")


def check_writable(path: Path) -> None:
    """Fails now, before the work that would be lost, if `replacing` could not write `path`."""
    if path.is_dir():
        raise KibitzError(f"Cannot write {path}: it is a folder. Name a file.")
    if path.exists() and not os.access(path, os.W_OK):
        raise KibitzError(f"Cannot write {path}: it is read-only.")
    if _is_device(path):
        return
    probe = _scratch_beside(path.resolve())
    try:
        probe.touch()
        probe.unlink()
    except OSError as cause:
        raise _cannot_write(path, cause) from cause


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
        with scratch.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(target)
    except OSError as cause:
        raise _cannot_write(path, cause) from cause
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """An empty folder that takes the place of `path` if the block ends without an error."""
    target = path.resolve()
    scratch = _scratch_beside(target)
    new, old = scratch / "new", scratch / "old"
    try:
        scratch.mkdir()
        new.mkdir()
        yield new
        if target.exists():
            target.rename(old)
            # Hidden files, such as a version control's, are not ours to drop.
            for hidden in old.glob(".*"):
                hidden.rename(new / hidden.name)
        new.rename(target)
    except OSError as cause:
        raise _cannot_write(path, cause) from cause
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        shutil.rmtree(scratch, ignore_errors=True)


def _is_device(path: Path) -> bool:
    """A pipe or /dev/null is written to, never replaced."""
    return path.exists() and not path.is_file()
