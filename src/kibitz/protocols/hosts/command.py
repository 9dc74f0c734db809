"""An engine's command as it is typed here, and the folder that the engine runs in."""

import os
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

from kibitz.errors import KibitzError

#: Debian installs engines here, which is often not on PATH.
_GAMES_FOLDER = "/usr/games"
#: Of an engine that another program runs, as in "java -jar engine.jar".
_SCRIPTS = (".py", ".jar", ".js", ".mjs", ".sh", ".pl", ".rb", ".exe")


class Command(NamedTuple):
    arguments: list[str]
    #: Engines look for their weights and books there. None is the current one.
    folder: Path | None


def read_command(text: str) -> Command:
    """A path that holds spaces needs no quotes if it stands alone."""
    try:
        is_path = os.path.isfile(text)  # noqa: PTH113 (Path's raises on a long name)
        name, *rest = [text] if is_path else shlex.split(text, posix=os.name != "nt")
    except ValueError as cause:
        raise KibitzError(f"Cannot read the command {text!r}. Try cmd:stockfish.") from cause
    name = os.path.expanduser(name.strip('"'))  # noqa: PTH111
    if not (found := shutil.which(name) or shutil.which(name, path=_GAMES_FOLDER)):
        raise KibitzError(f"There is no program {name!r} to run. Give its whole path.")
    program, rest = Path(found).absolute(), [_argument(each.strip('"')) for each in rest]
    return Command([str(program), *rest], _folder(program, rest, Path(name).name == name))


def anchored(word: str) -> str:
    """If it is the path of something here, the whole path, which holds in any folder."""
    is_path = bool({".", "/", os.sep} & set(word)) and os.path.exists(word)  # noqa: PTH110
    return str(Path(word).absolute()) if is_path else word


def _argument(word: str) -> str:
    name, equals, value = word.partition("=")
    return name + equals + anchored(value) if word.startswith("-") else anchored(word)


def _folder(program: Path, rest: list[str], is_on_path: bool) -> Path | None:
    for word in rest:
        if word.lower().endswith(_SCRIPTS) and os.path.isfile(word):  # noqa: PTH113
            return Path(word).parent
    # "python -m engine" and "docker run engine" name no file of the engine's.
    if "-m" in rest or (rest and is_on_path):
        return None
    return (program.resolve() if is_on_path else program).parent
