"""Assembles the commands into one program, and turns errors into messages and exit codes."""

import errno
import io
import os
import signal
import sys
from collections.abc import Callable

from cyclopts import App, Parameter

from kibitz._core import VERSION
from kibitz.cli import (
    analysis,
    demo,
    experiment,
    models,
    playing,
    practice,
    records,
    selfplay,
    serving,
    terminal,
    training,
)
from kibitz.errors import KibitzError

#: The error of writing to a pipe whose reader has gone.
_CLOSED_PIPE = errno.EINVAL if sys.platform == "win32" else errno.EPIPE

app = App(
    name="kibitz",
    help="Learns chess, shogi or gomoku from saved games. New here? Run: kibitz demo",
    version=VERSION,
    help_format="markdown",
    default_parameter=Parameter(negative=(), json_dict=False, json_list=False),
    result_action="return_none",
)
_COMMANDS: dict[str, Callable[..., None]] = {
    "demo": demo.demo,
    "serve": serving.serve,
    "train": training.train,
    "predict": models.predict,
    "eval": models.evaluate,
    "match": playing.match,
    "engine": playing.engine,
    "launcher": playing.launcher,
    "review": analysis.review,
    "puzzles": practice.puzzles,
    "scout": analysis.scout,
    "generate": selfplay.generate,
    "improve": selfplay.improve,
    "experiment": experiment.experiment,
    "curves": analysis.curves,
    "export": models.export,
    "info": records.info,
    "prepare": records.prepare,
    "convert": records.convert,
}
for order, (name, command) in enumerate(_COMMANDS.items()):
    app.command(command, name=name, sort_key=order)
app.register_install_completion_command()


def main(arguments: list[str] | None = None) -> None:
    """Run the command that `arguments` name, which default to the process's own."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A file or a pipe would otherwise get the system's code page, as it does on Windows.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    # Leaving by an exception removes temporary files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with terminal.showing_messages():
            app(arguments)
            sys.stdout.flush()
    except (KibitzError, OSError) as error:
        if isinstance(error, OSError) and error.errno == _CLOSED_PIPE and not error.filename:
            # The reader of the output has closed it. Without this redirection, Python would report
            # the broken pipe again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        sys.exit(terminal.printable(f"kibitz: {error}"))
    except MemoryError:
        sys.exit("kibitz: out of memory. Try a smaller --batch-size or network.")
    except KeyboardInterrupt:
        sys.exit(terminal.INTERRUPTED)
