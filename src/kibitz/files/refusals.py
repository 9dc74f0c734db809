"""What an output may not replace."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kibitz.errors import KibitzError
from kibitz.files import disk
from kibitz.files.disk import StrPath, writing
from kibitz.files.identity import is_among
from kibitz.files.versions import OLD_VERSIONS

_HEAD = 4096


@dataclass(frozen=True)
class Kind:
    """An output replaces only what is of its own kind."""

    #: Completes "FILE exists and is not ...".
    noun: str
    recognises: Callable[[Path], bool]
    is_folder: bool = False
    #: If so, it may not be among the inputs. The readers pass over any other kind, such as a
    #: picture in a folder of games, and a model is read whole before its place is taken.
    is_read: bool = False
    #: A file with this suffix, unless it is an input, is taken for a damaged one of the kind.
    suffix: str | None = None


def beginning_with(pattern: bytes) -> Callable[[Path], bool]:
    def recognises(path: Path) -> bool:
        with path.open("rb") as file:
            return bool(re.match(pattern, file.read(_HEAD), re.DOTALL))

    return recognises


def check_output(path: Path, kind: Kind, reads: Sequence[StrPath] = ()) -> None:
    """The refusals of `open_output` that need no claim."""
    with writing(path):
        if disk.is_device(path) and not kind.is_folder:
            return
        if path.is_symlink():
            # A loop of links is an error that `resolve` hides, or raises as another kind.
            with suppress(FileNotFoundError):
                path.stat()
        (target := path.resolve()).parent.stat()
        if not path.exists():
            return
        if path.is_dir() and not kind.is_folder:
            raise KibitzError(f"Cannot write {path}: it is a folder. Name a file.")
        fits = path.is_dir() == kind.is_folder and (disk.is_free(path) or kind.recognises(target))
        if (kind.is_read or not fits) and is_among(path, reads):
            raise KibitzError(
                f"{path} is among the files being read, so it was left alone. Name another output."
            )
        if not (fits or target.suffix == kind.suffix):
            raise KibitzError(
                f"{path} exists and is not {kind.noun}, so it was left alone. Name another output."
            )
        if not os.access(path, os.W_OK):
            raise KibitzError(f"Cannot write {path}: it is read-only.")
        for folder in (old := target.parent / OLD_VERSIONS, old / target.name):
            if folder.exists() and not (folder.is_dir() and os.access(folder, os.W_OK)):
                raise KibitzError(f"Cannot keep the old {path} in {folder}. Name another output.")


def check_standard_output(reads: Sequence[StrPath]) -> None:
    """A run that read back what it wrote would repeat games, and might never end."""
    with suppress(OSError, ValueError):  # It may be no file.
        if is_among(sys.stdout.fileno(), reads):
            raise KibitzError("Standard output goes to one of the inputs. Send it elsewhere.")
