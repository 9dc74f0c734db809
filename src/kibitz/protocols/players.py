"""Reads PLAYER text: `random`, or `MODEL[,key=value...]`."""

import math
import os
import re
from pathlib import Path
from typing import TypeAlias

from kibitz.errors import KibitzError
from kibitz.files import StrPath
from kibitz.model.model import Model, check_rating, load
from kibitz.play.player import Player
from kibitz.play.policy import PolicyPlayer
from kibitz.play.random_player import RandomPlayer

PlayerLike: TypeAlias = StrPath | Model

_LAST_OPTION = re.compile(r",\s*\w+\s*=[^,/\\]*$")
_OPTIONS = ("mode", "temperature", "rating")


def player_from(given: PlayerLike) -> Player:
    if isinstance(given, Model):
        return _model_player(Path(given.name).stem, given, {})
    source, options = _split(str(given))
    if source == "random":
        if options:
            raise KibitzError("The random player takes no options.")
        return RandomPlayer()
    pairs = (option.split("=", 1) for option in options.split(",")[1:])
    values = {key.strip(): value.strip() for key, value in pairs}
    return _model_player(Path(source).stem + options, load(source), values)


def _split(text: str) -> tuple[str, str]:
    """Options are taken from the right until a file is left, since a path may hold commas too."""
    source = text
    while not os.path.isfile(source) and (option := _LAST_OPTION.search(source)):  # noqa: PTH113
        source = source[: option.start()]
    return source, text[len(source) :]


def _model_player(name: str, model: Model, given: dict[str, str]) -> Player:
    if unknown := given.keys() - set(_OPTIONS):
        raise KibitzError(
            f"A player has no option {min(unknown)!r}. Choose from {', '.join(_OPTIONS)}."
        )
    options = model.info["play"] | given
    if options["mode"] != "policy":
        raise KibitzError(f"There is no mode {options['mode']!r}. Use mode=policy.")
    rating = round(_number(options, "rating")) if "rating" in options else None
    check_rating(rating)
    return PolicyPlayer(name, model, _number(options, "temperature"), rating)


def _number(options: dict[str, str], key: str) -> float:
    try:
        if 0 <= (number := float(options[key])) < math.inf:
            return number
    except ValueError:
        pass
    raise KibitzError(f"{key}={options[key]}: give a number that is not negative.")
