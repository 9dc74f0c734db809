"""Listens on standard input, in whichever protocol the host opens with."""

import codecs
import logging
import os
import sys
import threading
from contextlib import suppress

from kibitz.errors import KibitzError
from kibitz.protocols.dialects import DIALECTS
from kibitz.protocols.engine.gomocup import OPENING_WORDS, GomocupEngine
from kibitz.protocols.engine.universal import UniversalEngine

_MAX_LINE_BYTES = 1 << 20
_output_lock = threading.Lock()


def run_engine(player: str | os.PathLike[str]) -> None:
    """Play as a UCI, USI or Gomocup engine on standard input and output.

    The *host* is the program that runs the engine, such as a GUI. Its first command chooses the
    protocol. The function returns when the host tells the engine to quit, or closes its input. A
    `player` that cannot be loaded is reported to the host as a message, and raises no error here.

    Args:
        player: A model and any options, such as `"chess,rating=1500"`. The model is loaded when the
            host first needs it.
    """
    engine: UniversalEngine | GomocupEngine | None = None

    class HostLogHandler(logging.Handler):
        """Sends log messages to the host as messages of the protocol.

        Some hosts never read standard error, and others mistake it for protocol output.
        """

        def emit(self, record: logging.LogRecord) -> None:
            if engine:
                engine.remark(record.getMessage())

    logging.getLogger("kibitz").addHandler(handler := HostLogHandler())
    try:
        while data := sys.stdin.buffer.readline(_MAX_LINE_BYTES):
            line = _decoded(data.removeprefix(codecs.BOM_UTF8), engine).strip()
            if line.partition(" ")[0] == "bench":
                run_bench(os.fspath(player), line.removeprefix("bench").strip(), engine)
                continue
            engine = engine or _engine_for(line, os.fspath(player))
            if not (engine.hear(line) if engine else line.lower() not in ("quit", "end")):
                break
    finally:
        if engine:
            engine.session.stop()
        logging.getLogger("kibitz").removeHandler(handler)


def run_bench(
    player: str, depth: str, engine: UniversalEngine | GomocupEngine | None = None
) -> None:
    """Run `bench`, which belongs to no protocol, so it may come before or after a handshake."""
    # This import is slow, and the handshake must not wait for it.
    from kibitz.protocols.engine.bench import bench

    if engine:
        engine.session.stop()
    try:
        bench(player, depth, _say)
    except KibitzError as cause:
        (engine.remark if engine else _say)(str(cause))


def _decoded(data: bytes, engine: UniversalEngine | GomocupEngine | None) -> str:
    """Return a host's line as text. No protocol names an encoding, so hosts differ."""
    if data.isascii():
        return data.decode()
    # This import is slow, and the handshake must not wait for it.
    from kibitz.records.text import encoding_of

    # One line is too short to tell code pages apart, so the protocol's usual one is suggested.
    code_page = engine.dialect.code_page if isinstance(engine, UniversalEngine) else None
    return data.decode(encoding_of(data, code_page), "replace")


def _engine_for(line: str, player: str) -> UniversalEngine | GomocupEngine | None:
    """Return the engine for the protocol that `line` opens, or None if it opens none."""
    word = "".join(line.split()[:1])
    for dialect in DIALECTS.values():
        if word == dialect.hello:
            return UniversalEngine(dialect, player, _say)
    return GomocupEngine(player, _say) if word.upper() in OPENING_WORDS else None


def _say(line: str) -> None:
    """Write to the host as a single line of ASCII, whatever characters a message quotes."""
    printable = "".join(each if each.isprintable() else " " for each in line)
    # A failed write means that the host has gone, and the main loop will then see its input end.
    with _output_lock, suppress(OSError):
        sys.stdout.buffer.write(printable.encode("ascii", "backslashreplace") + b"\n")
        sys.stdout.buffer.flush()
