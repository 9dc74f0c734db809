"""Strings that remember how they were made. They compare and hash as their English text."""

import re
from collections.abc import Iterable, Mapping
from typing import Self, TypeAlias

Value: TypeAlias = str | int | float

#: With no format specs, since the page's JavaScript fills the same templates.
PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Phrase(str):
    """Only the functions below make one. Slicing, adding or formatting it gives a plain string."""

    def __deepcopy__(self, _: object) -> Self:
        return self


class Message(Phrase):
    """A template of the catalogue, filled in."""

    context: str | None
    template: str
    #: The template's plural. The value `count` chooses between them.
    many: str | None
    values: Mapping[str, Value]


class Series(Phrase):
    parts: list[str]
    separator: str


class Notation(str):
    """A move as the game's players write it."""

    #: In Latin letters.
    western: str

    def __new__(cls, text: str, western: str | None = None) -> Self:
        made = super().__new__(cls, text)
        made.western = western or str(text)
        return made

    def __deepcopy__(self, _: object) -> Self:
        return self


def phrase(template: str, /, **values: Value) -> Phrase:
    return message(None, template, None, values)


def phrase_in(context: str, template: str, /, **values: Value) -> Phrase:
    """Where the catalogue has nothing in that `context`, the one without a context serves."""
    return message(context, template, None, values)


def plural(one: str, many: str, count: int, /, **values: Value) -> Phrase:
    """`{count}` is written with commas between its thousands."""
    return message(None, one, many, values | {"count": count})


def joined(parts: Iterable[str], separator: str = " ") -> Phrase:
    """The `separator` may be a Phrase too."""
    parts = list(parts)
    made = Series(separator.join(parts))
    made.parts, made.separator = parts, separator
    return made


def message(
    context: str | None, template: str, many: str | None, values: Mapping[str, Value]
) -> Message:
    made = Message(filled(template, many, values))
    made.context, made.template, made.many, made.values = context, template, many, values
    return made


def filled(template: str, many: str | None, values: Mapping[str, Value]) -> str:
    """In one pass, so that braces in a value are only text."""
    if many:
        template = template if values["count"] == 1 else many
        values = {**values, "count": f"{values['count']:,}"}
    return PLACEHOLDER.sub(lambda found: str(values[found[1]]), template)
