"""py7zr pushes members at its caller. A thread turns that into streams that can be pulled."""

import queue
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO, cast

from kibitz.records.archives.parts import seekable
from kibitz.records.stream import Stream

_PIECE = 1 << 16
#: A name opens a member, bytes fill it, and None or an error ends the archive.
_Event = str | bytes | Exception | None


class _AbandonedError(Exception):
    pass


class _Pipe:
    """Serves py7zr as its factory of files, and as each of those files."""

    def __init__(self) -> None:
        self.events: queue.Queue[_Event] = queue.Queue(16)
        self.abandoned = False

    def create(self, filename: str) -> "_Pipe":
        self._put(filename)
        return self

    def write(self, data: bytes) -> int:
        for at in range(0, len(data), _PIECE):
            self._put(bytes(data[at : at + _PIECE]))
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        return 0

    def seekable(self) -> bool:
        return False

    def close(self) -> None:
        """The next name, or the archive's end, closes a member."""

    def unpack(self, file: BinaryIO) -> None:
        import py7zr  # Slow to import, and seldom needed.

        with suppress(_AbandonedError):
            try:
                with py7zr.SevenZipFile(file) as archive:
                    if archive.needs_password():
                        raise ValueError("it has a password")
                    archive.extractall(factory=cast(Any, self))
            except Exception as cause:
                self._put(cause)
            else:
                self._put(None)

    def _put(self, event: _Event) -> None:
        while not self.abandoned:
            with suppress(queue.Full):
                return self.events.put(event, timeout=0.1)
        raise _AbandonedError


def members(stream: Stream) -> Iterator[Stream]:
    pipe = _Pipe()
    event: _Event = None

    def read(_: int) -> bytes:
        nonlocal event
        if isinstance(event, Exception):
            raise event
        if not isinstance(event, bytes):
            return b""
        data, event = event, pipe.events.get()
        return data

    with seekable(stream) as file:
        worker = threading.Thread(target=pipe.unpack, args=[file], daemon=True)
        worker.start()
        try:
            event = pipe.events.get()
            while isinstance(event, str):
                name, event = event, pipe.events.get()
                yield Stream(f"{stream.name}/{name}", read)
                while read(_PIECE):
                    pass
            if isinstance(event, Exception):
                raise event
        finally:
            pipe.abandoned = True
            worker.join()
