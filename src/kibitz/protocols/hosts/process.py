"""A program that speaks in lines, and that can be left without a trace whatever it does."""

import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from kibitz.machine import own_group

_LONGEST_LINE, _MOST_UNREAD_LINES = 1 << 16, 1000
_SECONDS_TO_QUIT, _POLL_SECONDS = 1, 0.1
_LAST_LINES, _LONGEST_QUOTE = 3, 300


class Process:
    """Its methods raise EOFError once it has gone, and TimeoutError if it is silent."""

    def __init__(self, arguments: list[str], folder: Path | None = None) -> None:
        # In a group of its own, so that Ctrl-C is no crash, and so that its children can be ended.
        self._child = subprocess.Popen(
            arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
            cwd=folder, **own_group(),
        )  # fmt: skip
        self._unread: queue.Queue[str | None] = queue.Queue(_MOST_UNREAD_LINES)
        self._is_closed = False
        self._last_lines, self._last_errors = (deque[str](maxlen=_LAST_LINES) for _ in range(2))
        self._listeners = [
            threading.Thread(target=each, daemon=True) for each in (self._listen, self._keep_errors)
        ]
        for listener in self._listeners:
            listener.start()

    def say(self, *lines: str) -> None:
        assert self._child.stdin
        try:
            self._child.stdin.write("".join(f"{line}\n" for line in lines).encode())
            self._child.stdin.flush()
        except OSError as cause:
            raise EOFError from cause

    def lines(self, seconds: float, stop: threading.Event | None = None) -> Iterator[str]:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0 and not (stop and stop.is_set()):
            with suppress(queue.Empty):
                if (line := self._unread.get(timeout=min(left, _POLL_SECONDS))) is None:
                    raise EOFError
                yield line
        raise TimeoutError

    def close(self, farewell: str) -> None:
        child, self._is_closed = self._child, True
        assert child.stdin
        try:
            with suppress(EOFError, OSError, subprocess.TimeoutExpired):
                self.say(farewell)
                child.stdin.close()
                child.wait(_SECONDS_TO_QUIT)
        finally:
            if sys.platform == "win32":
                subprocess.run(
                    ["taskkill", "/F", "/T", "/PID", str(child.pid)], capture_output=True
                )
            else:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(child.pid, signal.SIGKILL)
            child.wait()
            with suppress(OSError):
                child.stdin.close()

    def last_words(self) -> str:
        """Once it is closed: the end of its standard error, or else of its output."""
        for listener in self._listeners:
            listener.join(_SECONDS_TO_QUIT)
        words = " / ".join(self._last_errors.copy() or self._last_lines.copy())
        return "".join(each if each.isprintable() else " " for each in words[-_LONGEST_QUOTE:])

    def _listen(self) -> None:
        for line in _lines_of(self._child.stdout):
            self._last_lines.append(line)
            self._hand_over(line)
        self._hand_over(None)

    def _keep_errors(self) -> None:
        for line in _lines_of(self._child.stderr):
            self._last_errors.append(line)

    def _hand_over(self, line: str | None) -> None:
        while not self._is_closed:
            with suppress(queue.Full):
                return self._unread.put(line, timeout=_POLL_SECONDS)
        return None


def _lines_of(pipe: IO[bytes] | None) -> Iterator[str]:
    assert pipe
    with pipe:
        while data := pipe.readline(_LONGEST_LINE):
            if line := data.decode(errors="replace").strip():
                yield line
