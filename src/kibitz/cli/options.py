"""Arguments that several commands share."""

import locale
import os
from dataclasses import dataclass
from typing import Annotated, Literal

from cyclopts import Group, Parameter

from kibitz.data.filters import Filters
from kibitz.errors import KibitzError
from kibitz.language import language_of


@dataclass(frozen=True, kw_only=True)
class _FilterFlags(Filters):
    ratings: str | None = None
    """Use only games with both players rated in a range, such as 1400-1699, 2000- or 3kyu-1dan."""


def _refuse_unknown_options(_: object, paths: str | tuple[str, ...]) -> None:
    """Raise KibitzError for a path that looks like an option.

    Paths may begin with a hyphen for the sake of "-", so a mistyped option lands among them.
    """
    for path in [paths] if isinstance(paths, str) else paths:
        if path.startswith("-") and path != "-":
            raise KibitzError(f"There is no option {path}. --help lists them.")


def locale_language() -> str:
    """Return the language of the user's locale.

    The environment variables count even if their locale is not installed. Windows usually sets none
    of them, so there the system's locale is used.
    """
    names = filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG")))
    return language_of(next(names, None) or locale.setlocale(locale.LC_CTYPE))


Records = Annotated[
    str,
    Parameter(
        help="The games: files, folders, archives, datasets, patterns, or - for standard input. "
        "lichess:NAME, chesscom:NAME and lishogi:NAME fetch an account's latest 300 games (add "
        "/2000 or /all for more). demo:chess, demo:shogi and demo:gomoku are built in.",
        required=True,
        allow_leading_hyphen=True,
        validator=_refuse_unknown_options,
    ),
]
FilterFlags = Annotated[
    _FilterFlags | None,
    Parameter(name="*", group=Group("Choosing games", sort_key=1), show_default=False),
]
Json = Annotated[bool, Parameter(help="Print the result as one JSON document.", show_default=False)]
Language = Annotated[
    Literal["en", "ja"] | None,
    Parameter(help="The language of the results. By default, your system's language."),
]
Seed = Annotated[int, Parameter(help="The seed of the run's random choices.")]
Rules = Annotated[
    str | None,
    Parameter(help="The rules: freestyle, standard, renju or chess960. By default, the model's."),
]
Size = Annotated[int | None, Parameter(help="The gomoku board's size. By default, the model's.")]
OUTPUT = Parameter(name=["--output", "-o"], allow_leading_hyphen=True)
