"""Games as JSON objects, and typed access to their values. Anything amiss is a ValueError."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from kibitz.records.formats.format import Text, scan
from kibitz.records.items import Draft, Item

T = TypeVar("T")

_NAMES = {str: "text", int: "a whole number", float: "a number", list: "a list", dict: "an object"}
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_NUMBER = re.compile(r"-?[0-9]{1,9}(\.[0-9]+)?")
_DECODER = json.JSONDecoder(strict=False)


def games(text: Text, opening: str, read_game: Callable[[dict[str, Any]], Draft]) -> Iterator[Item]:
    """Reads objects that stand a line each, spread over lines, or in a list.

    `opening` is a pattern for how a game begins. After a fault, reading goes on at the next one.
    """

    def parse(part: str, start: int) -> tuple[Callable[[], Draft], int]:
        values, end = _load(part, start)
        return partial(read_game, values), end

    return scan(text, rf"\n[^\S\n]*+(?={opening})", '[{"]', parse)


def _load(text: str, start: int) -> tuple[dict[str, Any], int]:
    """The object at `start`, and where it ends."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise ValueError("the JSON nests too deeply") from None
    except json.JSONDecodeError as cause:
        raise ValueError(f"unreadable JSON: {cause.msg}") from None
    return required(value, dict, "a game"), end


def required(value: Any, kind: type[T], name: str) -> T:
    if kind in (int, float) and isinstance(value, str) and (number := _NUMBER.fullmatch(value)):
        value = float(value) if number[1] else int(value)
    if kind is float and type(value) is int and abs(value) < 1e300:
        value = float(value)
    if type(value) is not kind:
        raise ValueError(f"{name} must be {_NAMES.get(kind, kind.__name__)}")
    if isinstance(value, str):
        value = _HALF_CHARACTER.sub("\ufffd", value)
    result: T = value
    return result


def optional(value: Any, kind: type[T], name: str) -> T | None:
    found = None if value is None else required(value, kind, name)
    # Python and pandas write NaN for an unknown figure, and tables hold 32 bits.
    return None if isinstance(found, float) and not abs(found) < 1e38 else found


def get(holder: dict[str, Any], key: str, kind: type[T]) -> T | None:
    return optional(holder.get(key), kind, repr(key))
