"""Typed access to JSON that came from a file. Anything amiss is a ValueError."""

import json
import re
from typing import Any, TypeVar

T = TypeVar("T")

_NAMES = {str: "text", int: "a whole number", float: "a number", list: "a list", dict: "an object"}
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder(strict=False)


def load(text: str, start: int = 0) -> tuple[dict[str, Any], int]:
    """The object at `start`, and where it ends."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise ValueError("the JSON nests too deeply") from None
    except json.JSONDecodeError as cause:
        raise ValueError(f"unreadable JSON: {cause.msg}") from None
    return required(value, dict, "a game"), end


def required(value: Any, kind: type[T], name: str) -> T:
    if kind is float and type(value) is int and abs(value) < 1e30:
        value = float(value)
    if type(value) is not kind:
        raise ValueError(f"{name} must be {_NAMES.get(kind, kind.__name__)}")
    if isinstance(value, str):
        value = _HALF_CHARACTER.sub("\ufffd", value)
    result: T = value
    return result


def optional(value: Any, kind: type[T], name: str) -> T | None:
    return None if value is None else required(value, kind, name)


def get(holder: dict[str, Any], key: str, kind: type[T]) -> T | None:
    return optional(holder.get(key), kind, repr(key))
