"""Reads PLAYER text: `random`, `MODEL[,key=value...]` or `cmd:COMMAND[,Option=value...]`."""

import math
import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeAlias

from kibitz.errors import KibitzError, check_choice
from kibitz.files import StrPath
from kibitz.model.model import Model, load
from kibitz.play.choice import Choice
from kibitz.play.judge import Judge
from kibitz.play.player import Player
from kibitz.play.policy import PolicyPlayer
from kibitz.play.random_player import RandomPlayer
from kibitz.play.value import ValuePlayer

PlayerLike: TypeAlias = StrPath | Model

_LAST_OPTION = re.compile(r",\s*\w+\s*=[^,/\\]*$")
#: An engine's options may have spaces in their names, and paths for values.
_ENGINE_OPTION = re.compile(r",\s*([\w ]+?)\s*=")
#: Each option, and the one mode that it belongs to, if it does not suit both.
_OPTIONS = {
    "mode": None,
    "rating": None,
    "rank": None,
    "top": None,
    "goal": None,
    "temperature": "policy",
    "depth": "value",
    "endings": "value",
}
_MAX_DEPTH, _MAX_RANK, _MAX_NODES = 6, 1000, 999_999_999


@contextmanager
def opened(given: PlayerLike, movetime: float | None = None) -> Iterator[Player]:
    """An outside engine runs for the length of the block."""
    if not (isinstance(given, str) and given.startswith("cmd:")):
        yield own_player(given)
        return
    # python-chess is slow to import, and only outside engines need it.
    from kibitz.protocols.uci_host import UciPlayer

    name = given.removeprefix("cmd:")
    command, *parts = _ENGINE_OPTION.split(name)
    options = {
        key.lower(): value.strip() for key, value in zip(parts[::2], parts[1::2], strict=True)
    }
    nodes = _count(options, "nodes", _MAX_NODES) if "nodes" in options else None
    options.pop("nodes", None)
    with closing(UciPlayer(name, command, options, nodes, movetime)) as engine:
        yield engine


def own_player(given: PlayerLike) -> Player:
    if isinstance(given, Model):
        return _model_player(Path(given.name).stem, given, {})
    source, options = _split(str(given))
    if source == "random":
        if options:
            raise KibitzError("The random player takes no options.")
        return RandomPlayer()
    pairs = (option.split("=", 1) for option in options.split(",")[1:])
    values = {key.strip().lower(): value.strip().lower() for key, value in pairs}
    return _model_player(Path(source).stem + options, load(source), values)


def _split(text: str) -> tuple[str, str]:
    """Options are taken from the right until a file is left, since a path may hold commas too."""
    source = text
    while not os.path.isfile(source) and (option := _LAST_OPTION.search(source)):  # noqa: PTH113
        source = source[: option.start()]
    return source, text[len(source) :]


def _model_player(name: str, model: Model, given: dict[str, str]) -> Player:
    options = model.file.manifest.play | given
    mode = _word(options, "mode", "policy", "value")
    for key in given:
        check_choice("option", key, _OPTIONS)
        if _OPTIONS[key] not in (None, mode):
            raise KibitzError(f"{key}={given[key]} needs mode={_OPTIONS[key]}.")
    model.require_head(mode, f"mode={mode}")
    rating = model.rating(options.get("rating"))
    choice = Choice(
        rank=_count(options, "rank", _MAX_RANK),
        top=_count(options, "top", _MAX_RANK),
        to_lose=_word(options, "goal", "win", "lose") == "lose",
    )
    if mode == "policy":
        return PolicyPlayer(name, model, choice, _number(options, "temperature"), rating)
    knows_endings = _word(options, "endings", "rules", "network") == "rules"
    if not (knows_endings or model.encoding.reads_finished_games):
        raise KibitzError("endings=network needs a model that reads moves, such as an lstm.")
    judge = Judge(model, rating, knows_endings)
    return ValuePlayer(name, judge, choice, _count(options, "depth", _MAX_DEPTH))


def _word(options: dict[str, str], key: str, *words: str) -> str:
    """By default, the first."""
    check_choice(f"{key} setting", word := options.get(key, words[0]), words)
    return word


def _count(options: dict[str, str], key: str, most: int) -> int:
    text = options.get(key, "1")
    if not (re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= most):
        raise KibitzError(f"{key}={text}: give a whole number from 1 to {most}.")
    return int(text)


def _number(options: dict[str, str], key: str) -> float:
    try:
        if 0 <= (number := float(options.get(key, 0))) < math.inf:
            return number
    except ValueError:
        pass
    raise KibitzError(f"{key}={options[key]}: give a number that is not negative.")
