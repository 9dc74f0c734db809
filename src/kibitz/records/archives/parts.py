"""What the archive readers share."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from kibitz.files import in_temporary_folder
from kibitz.records.stream import Stream


@contextmanager
def seekable(stream: Stream) -> Iterator[BinaryIO]:
    """For formats whose index is at the end. Only one that is not a file on disk is copied."""
    if stream.path:
        with Path(stream.path).open("rb") as file:
            yield file
    else:
        with tempfile.TemporaryFile() as copy:
            with in_temporary_folder():
                shutil.copyfileobj(cast(Any, stream), copy)
                copy.seek(0)
            yield copy


def exactly(size: int, read: Callable[[int], bytes]) -> Callable[[int], bytes]:
    """A `read` that ends after `size` bytes, and raises EOFError if they do not all come."""

    def read_on(most: int) -> bytes:
        nonlocal size
        data = read(min(most, size)) if size else b""
        if size and not data:
            raise EOFError
        size -= len(data)
        return data

    return read_on
