"""Writes a program that runs one player as an engine, for hosts that cannot pass arguments."""

import io
import logging
import platform
import shlex
import sys
import zipfile
from importlib import resources
from pathlib import Path

from kibitz.errors import KibitzError
from kibitz.files import OutputKind, StrPath, open_output
from kibitz.model.bundled import FOLDER, model_path
from kibitz.protocols.gomocup import GOMOCUP_GAME
from kibitz.protocols.hosts import HOSTS
from kibitz.protocols.players import files_of, own_player, split_options

log = logging.getLogger(__name__)

_MARK = "Written by kibitz launcher."
_MAX_LAUNCHER_BYTES = 1 << 20


def write_launcher(player: StrPath, output: StrPath) -> Path:
    """Write a program that runs `kibitz engine PLAYER`, for a GUI to use as its engine.

    The program names this Python and the model by their absolute paths, so neither may be moved.

    Args:
        player: A model and any options, such as `"chess,rating=1500"`.
        output: The path of the program. On Windows, `.exe` is added if it is missing.

    Returns:
        The path of the program that was written.

    Raises:
        KibitzError: The player cannot be loaded, is an outside engine, or plays a game that has no
            protocol; or `output` cannot be written.
    """
    model = own_player(str(player), is_limited=True).network
    source, options = split_options(str(player))
    if model and model_path(source).parent != FOLDER:
        source = str(model_path(source).absolute())
    path, is_windows = Path(output), sys.platform == "win32"
    if is_windows and path.suffix.lower() != ".exe":
        path = path.with_name(f"{path.name}.exe")
    if model and model.game not in HOSTS:
        raise KibitzError(f"kibitz speaks no protocol in which to play {model.game}.")
    kind = OutputKind("a launcher", _is_launcher)
    with open_output(path, kind, files_of(player)) as opened, opened.file() as file:
        file.write((windows_program if is_windows else _shell_script)(source + options))
    if path.is_file():
        path.chmod(path.stat().st_mode | (path.stat().st_mode & 0o444) >> 2)
    if model and model.game == GOMOCUP_GAME and not path.name.startswith("pbrain-"):
        log.warning(
            "Piskvork uses the Gomocup protocol only with programs whose names begin with pbrain-."
        )
    return path


def _is_launcher(path: Path) -> bool:
    return path.stat().st_size < _MAX_LAUNCHER_BYTES and _MARK.encode() in path.read_bytes()


def _shell_script(player: str) -> bytes:
    # With -P, a stray module in the host's folder is not imported.
    command = shlex.join([sys.executable, "-P", "-m", "kibitz", "engine", player])
    return f"#!/bin/sh\n# {_MARK}\nexec {command}\n".encode(errors="surrogateescape")


def windows_program(player: str) -> bytes:
    """Return a Windows executable, built in the same way that pip builds a command.

    It consists of distlib's stub, a line that names Python, and a zipped script.
    """
    stub = "t64-arm.exe" if platform.machine().lower() == "arm64" else "t64.exe"
    with zipfile.ZipFile(script := io.BytesIO(), "w") as archive:
        archive.writestr(
            "__main__.py", f"# {_MARK}\nimport kibitz\nkibitz.run_engine({player!a})\n"
        )
    python = f'#!"{sys.executable}"\n'.encode()
    return (resources.files("distlib") / stub).read_bytes() + python + script.getvalue()
