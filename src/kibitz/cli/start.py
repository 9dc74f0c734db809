"""The programs' entry points. An engine skips the argument parser, which is slow to import."""

import gc
import sys
from contextlib import suppress

#: Python looks for garbage after this many new objects. Its usual number slows PyTorch's import.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    """Run `kibitz`, going straight to the engine if a GUI has started `kibitz engine PLAYER`."""
    arguments = sys.argv[1:]
    is_engine = len(arguments) == 2 and arguments[0] == "engine" and arguments[1][:1] != "-"
    if is_engine and not sys.stdin.isatty():
        _engine(arguments[1])
    else:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        from kibitz.cli.main import main

        main()


def chess() -> None:
    _engine("chess-nnue")


def shogi() -> None:
    _engine("shogi-nnue")


def gomoku() -> None:
    _engine("gomoku-nnue")


def _engine(player: str) -> None:
    from kibitz.protocols.engine.serve import run_bench, run_engine

    with suppress(KeyboardInterrupt):
        if sys.argv[1:2] == ["bench"]:
            run_bench(player, " ".join(sys.argv[2:]))
        else:
            run_engine(player)
