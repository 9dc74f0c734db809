from collections.abc import Callable

# A read that meets damage loses what it had unpacked so far, so reads are small.
_PIECE = 16 * 1024
_FILE_PIECE = 64 * 1024


class Stream:
    """The bytes of a file or archive member. Damage ends them early and is noted, not raised."""

    def __init__(self, name: str, read: Callable[[int], bytes], path: str | None = None) -> None:
        self.name = name
        #: Set for a plain file on disk, which can also be read out of order.
        self.path = path
        self.damage: str | None = None
        self._read = read
        self._buffer = b""
        self._ended = False

    def peek(self, size: int) -> bytes:
        """`size` bytes, or fewer only at the end."""
        if len(self._buffer) < size and not self._ended:
            self._fill(size)
        return self._buffer[:size]

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        self._buffer = self._buffer[size:]
        return data

    def unread(self, data: bytes) -> None:
        self._buffer = data + self._buffer

    def _fill(self, size: int) -> None:
        pieces, missing = [self._buffer], size - len(self._buffer)
        try:
            while missing > 0 and not self._ended:
                pieces.append(self._read(_FILE_PIECE if self.path else _PIECE))
                missing -= len(pieces[-1])
                self._ended = not pieces[-1]
        except Exception as cause:  # Each unpacker has errors of its own.
            self.damage, self._ended = describe_damage(cause), True
        self._buffer = b"".join(pieces)


def describe_damage(cause: Exception) -> str:
    if isinstance(cause, EOFError):
        return "the file is cut short; what came before was kept"
    if isinstance(cause, OSError) and cause.strerror:
        return f"cannot be read: {cause.strerror}"
    return f"the file is damaged ({cause or type(cause).__name__}); what came before was kept"
