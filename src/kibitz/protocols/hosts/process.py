"""A program that speaks in lines, and that can be left without a trace whatever it does."""

import os
import queue
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from kibitz.errors import KibitzError
from kibitz.machine import own_group

#: Debian installs engines here, which is often not on PATH.
_GAMES_FOLDER = "/usr/games"
_LONGEST_LINE, _MOST_UNREAD_LINES = 1 << 16, 1000
_SECONDS_TO_QUIT, _POLL_SECONDS = 1, 0.1


class Process:
    """Its methods raise EOFError once it has gone, and TimeoutError if it is silent."""

    def __init__(self, arguments: list[str]) -> None:
        # In a group of its own, so that Ctrl-C is no crash, and so that its children can be ended.
        self._child = subprocess.Popen(
            arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
            **own_group(),
        )  # fmt: skip
        self._unread: queue.Queue[str | None] = queue.Queue(_MOST_UNREAD_LINES)
        self._is_closed = False
        threading.Thread(target=self._listen, daemon=True).start()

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

    def _listen(self) -> None:
        assert self._child.stdout
        with self._child.stdout as output:
            while line := output.readline(_LONGEST_LINE):
                self._hand_over(line.decode(errors="replace").strip())
        self._hand_over(None)

    def _hand_over(self, line: str | None) -> None:
        while not self._is_closed:
            with suppress(queue.Full):
                return self._unread.put(line, timeout=_POLL_SECONDS)
        return None


def arguments_of(command: str) -> list[str]:
    """A path that holds spaces needs no quotes if it stands alone."""
    try:
        is_path = os.path.isfile(command)  # noqa: PTH113 (Path's raises on a long name)
        program, *rest = [command] if is_path else shlex.split(command, posix=os.name != "nt")
    except ValueError as cause:
        raise KibitzError(f"Cannot read the command {command!r}. Try cmd:stockfish.") from cause
    program = os.path.expanduser(program.strip('"'))  # noqa: PTH111
    if found := shutil.which(program) or shutil.which(program, path=_GAMES_FOLDER):
        return [found, *rest]
    raise KibitzError(f"There is no program {program!r} to run. Give its whole path.")
