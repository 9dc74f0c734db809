from collections.abc import Callable
from pathlib import Path

# A read that meets damage loses what it had unpacked so far, so reads are small.
_PIECE = 16 * 1024


class Stream:
    """The bytes of a file or archive member. Damage ends them early and is noted, not raised."""

    def __init__(self, name: str, read: Callable[[int], bytes], path: Path | None = None) -> None:
        self.name = name
        #: Set for a plain file on disk, which can also be read out of order.
        self.path = path
        self.damage: str | None = None
        self._read = read
        self._buffer = bytearray()
        self._ended = False

    def peek(self, size: int) -> bytes:
        """`size` bytes, or fewer only at the end."""
        while len(self._buffer) < size and not self._ended:
            try:
                piece = self._read(max(size, _PIECE) if self.path else _PIECE)
            except Exception as cause:  # Each unpacker has errors of its own.
                self.damage, piece = describe_damage(cause), b""
            self._buffer += piece
            self._ended = not piece
        return bytes(self._buffer[:size])

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        del self._buffer[:size]
        return data

    def unread(self, data: bytes) -> None:
        self._buffer[:0] = data


def describe_damage(cause: Exception) -> str:
    if isinstance(cause, EOFError):
        return "the file is cut short; what came before was kept"
    if isinstance(cause, OSError) and cause.strerror:
        return f"cannot be read: {cause.strerror}"
    return f"the file is damaged ({cause or type(cause).__name__}); what came before was kept"
