"""What hosting an engine comes to in any protocol: starting it, and judging its answers."""

import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from kibitz._core import Board, MoveError
from kibitz.errors import KibitzError
from kibitz.play.player import ForfeitError, Player
from kibitz.play.turn import Limits, Line, Thought, Turn
from kibitz.protocols.hosts.command import anchored, read_command
from kibitz.protocols.hosts.process import Process

#: Seconds allowed beyond a move's own time, and for an engine to start.
PATIENCE, SECONDS_TO_START = 10, 30
_USUAL_MOVETIME, _LINES_KEPT = 0.1, 1000
#: A search by nodes or depth has no time of its own, but must not hang a match.
_SECONDS_UNTIMED = 600


class OutsidePlayer(Player, ABC):
    takes_time = True
    farewell: str

    def __init__(
        self,
        name: str,
        empty: Board,
        command: str,
        options: dict[str, str],
        nodes: int | None = None,
        depth: int | None = None,
    ) -> None:
        self.name, self._nodes, self.depth = name, nodes, depth
        self.options = {key: anchored(value) for key, value in options.items()}
        self.game, self.size = empty.game, empty.size
        self._command = read_command(command)
        self._process: Process | None = None
        self._has_started, self._last_words = False, ""
        threads = options.get("threads") or options.get("thread_num", "")
        self.threads = max(int(threads), 1) if threads.isdecimal() and len(threads) < 5 else 1

    @property
    @abstractmethod
    def protocol(self) -> str: ...

    @abstractmethod
    def greet(self, process: Process) -> None: ...

    @abstractmethod
    def announce_game(self, process: Process) -> None: ...

    def get_ready(self, board: Board) -> None:
        """Whatever must come before a request, and is not on the engine's clock."""

    @abstractmethod
    def ask(self, process: Process, turn: Turn, limits: Limits, answers: Iterator[str]) -> str:
        """The move, as kibitz writes it."""

    @abstractmethod
    def lines(self, board: Board, heard: list[str], move: int) -> list[Line]:
        """Those that it gave a score, from what it said before its `move`."""

    def new_game(self) -> None:
        """Only an engine that has never started is an error. A later failure forfeits the game."""
        if self._process:
            with suppress(EOFError, OSError):
                return self.announce_game(self._process)
            self.close()
        try:
            self._process = Process(*self._command)
            self.greet(self._process)
            self.announce_game(self._process)
            self._has_started = True
        except (EOFError, OSError) as cause:
            self.close()
            if self._has_started:
                return None
            if isinstance(cause, EOFError | TimeoutError):
                said = f" Its last words: {self._last_words}" if self._last_words else ""
                raise KibitzError(
                    f"{self.name} does not answer as a {self.protocol} engine, so it cannot play "
                    f"{self.game}. --game names another game.{said}"
                ) from cause
            raise KibitzError(f"Cannot start {self.name}: {cause.strerror}.") from cause

    def think(self, turn: Turn, random: np.random.Generator) -> Thought:
        limits = replace(turn.limits, nodes=self._nodes or turn.limits.nodes)
        if not (limits.is_timed or limits.nodes or self.depth):
            limits = replace(limits, movetime=_USUAL_MOVETIME)
        own_time = limits.movetime or limits.allowance
        seconds = own_time + PATIENCE if limits.is_timed else _SECONDS_UNTIMED
        heard: deque[str] = deque(maxlen=_LINES_KEPT)

        def answers(process: Process) -> Iterator[str]:
            for line in process.lines(seconds, turn.stop):
                heard.append(line)
                yield line

        try:
            self.get_ready(turn.board)
            if not (process := self._process):
                raise EOFError
            turn.began = time.monotonic()
            text = self.ask(process, turn, limits, answers(process))
        except (EOFError, TimeoutError) as cause:
            # The other games get a fresh process.
            self.close()
            if isinstance(cause, EOFError):
                said = f' after saying "{self._last_words}"' if self._last_words else ""
                raise ForfeitError("abandoned", f"crashed{said}") from cause
            raise ForfeitError("time", f"gave no move in {seconds:g} s") from cause
        try:
            move = turn.board.parse(text)
        except MoveError as cause:
            raise ForfeitError("foul", f"answered with the {cause}") from cause
        if move not in turn.board.legal_moves():
            raise ForfeitError("foul", f"played the forbidden move {text}")
        # Reading them takes time, which a match would charge to the engine.
        lines = self.lines(turn.board, list(heard), move) if turn.on_thought else []
        if not lines:
            return Thought([Line([move])], has_values=False)
        # It may name another move than its best line's, and two ranks may have the same one.
        by_move = {line.moves[0]: line for line in reversed(lines)}
        chosen = by_move.pop(move, lines[0]._replace(moves=[move]))
        return Thought([chosen, *(line for line in lines if by_move.get(line.moves[0]) is line)])

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.close(self.farewell)
            self._last_words = process.last_words()


def milliseconds(seconds: float) -> int:
    return max(round(1000 * seconds), 0)
