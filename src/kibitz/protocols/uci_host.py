"""An outside chess engine as a player."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress

import chess
import chess.engine
import numpy as np

from kibitz._core import Board
from kibitz.errors import KibitzError
from kibitz.play.player import Forfeit

#: Seconds allowed for the handshake, and beyond a move's own time.
_PATIENCE = 10
_USUAL_MOVETIME = 0.1
#: A search by nodes has no time of its own, but must not hang a match.
_MOVETIME_FOR_NODES = 60
#: Debian installs engines here, which is often not on PATH.
_GAMES_FOLDER = "/usr/games"


class UciPlayer:
    game, model, is_deterministic = "chess", None, False

    def __init__(
        self,
        name: str,
        command: str,
        options: dict[str, str],
        nodes: int | None,
        movetime: float | None,
    ) -> None:
        self.name, self._arguments, self._options = name, _arguments(command), options
        seconds = movetime or (_MOVETIME_FOR_NODES if nodes else _USUAL_MOVETIME)
        self._limit = chess.engine.Limit(time=seconds, nodes=nodes)
        self._engine: chess.engine.SimpleEngine | None = None
        self._running()

    def for_openings(self) -> "UciPlayer":
        return self

    def choose(self, boards: Sequence[Board], random: np.random.Generator) -> list[int | Forfeit]:
        return [self._move(board) for board in boards]

    def close(self) -> None:
        if engine := self._engine:
            self._engine = None
            engine.close()
            with suppress(TimeoutError):
                engine.returncode.result(_PATIENCE)

    def _move(self, board: Board) -> int | Forfeit:
        engine = self._running()
        try:
            move = engine.play(_replayed(board), self._limit).move
        except TimeoutError:
            forfeit = Forfeit("time", f"gave no move within {_PATIENCE} s of its time")
        except chess.engine.EngineTerminatedError:
            forfeit = Forfeit("abandoned", "crashed")
        except chess.engine.EngineError as cause:
            forfeit = Forfeit("foul", f"answered wrongly ({cause})")
        else:
            return board.parse(move.uci()) if move else Forfeit("foul", "gave no move")
        # The other games get a fresh process.
        self.close()
        return forfeit

    def _running(self) -> chess.engine.SimpleEngine:
        if self._engine:
            return self._engine
        try:
            # In a group of its own, so that Ctrl-C is not taken for a crash.
            self._engine = chess.engine.SimpleEngine.popen_uci(
                self._arguments, timeout=_PATIENCE, setpgrp=True, stderr=subprocess.DEVNULL
            )
        except (TimeoutError, chess.engine.EngineError) as cause:
            raise KibitzError(f"{self.name} does not answer as a UCI engine.") from cause
        except OSError as cause:
            raise KibitzError(f"Cannot start {self.name}: {cause.strerror}.") from cause
        try:
            self._engine.configure(_as_declared(self._options, self._engine.options))
        except (TimeoutError, chess.engine.EngineError) as cause:
            self.close()
            raise KibitzError(f"Cannot set up {self.name}: {cause}.") from cause
        return self._engine


def _as_declared(
    given: dict[str, str], declared: Mapping[str, chess.engine.Option]
) -> dict[str, str]:
    """python-chess would pass names on as they were typed, and take "False" for true."""
    options = {}
    for name, value in given.items():
        option = declared.get(name)
        if option and option.type == "check" and (value := value.lower()) not in ("true", "false"):
            raise chess.engine.EngineError(f"{option.name} is true or false")
        options[option.name if option else name] = value
    return options


def _arguments(command: str) -> list[str]:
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


def _replayed(board: Board) -> chess.Board:
    replayed = chess.Board(board.start or chess.STARTING_FEN, chess960=board.rules == "chess960")
    for move in Board(board.game, board.start, board.rules).play_all(board.history):
        replayed.push(chess.Move.from_uci(move))
    return replayed
