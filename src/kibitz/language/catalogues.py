"""The languages, and their translations."""

import re
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "ja")
#: Between a context and its template, as in gettext's compiled files.
IN_CONTEXT = "\x04"
#: As Windows names its locales.
_NAMES = {"english": "en", "japanese": "ja"}
_PREFERENCE = re.compile(r"\s*([a-z]+)[^;]*(?:;\s*q\s*=\s*([01](?:\.[0-9]*)?))?")


def language_of(text: str | None) -> str:
    """The one that an Accept-Language header or a locale's name prefers, or else English."""
    found = filter(None, map(_PREFERENCE.match, (text or "").lower().split(",")))
    wishes = [(_NAMES.get(each[1], each[1]), float(each[2] or 1)) for each in found]
    known = ((name, weight) for name, weight in wishes if name in LANGUAGES and weight)
    return max(known, key=lambda each: each[1], default=("en", 0))[0]


def path_of(language: str) -> Path:
    return Path(__file__).with_name(f"{language}.po")


@cache
def catalogue(language: str) -> dict[str, str]:
    """Translations by template, the singular one of a plural, after any context and "\\x04"."""
    if language not in LANGUAGES:
        raise ValueError(f"there is no language {language!r}")
    if language == "en":
        return {}
    from babel.messages.pofile import read_po

    with path_of(language).open("rb") as file:
        entries = [each for each in read_po(file) if each.id and not each.fuzzy]
    found = {}
    for entry in entries:
        # Japanese has one form for every number.
        template, text = (x if isinstance(x, str) else x[0] for x in (entry.id, entry.string or ""))
        if text:
            found[entry.context + IN_CONTEXT + template if entry.context else template] = text
    return found
