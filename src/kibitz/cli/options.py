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
    """Keep games whose players are both rated within LO-HI. Either end may be left out."""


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
        help="Files, folders, archives, datasets or patterns. - is standard input. lichess:NAME, "
        "chesscom:NAME and lishogi:NAME fetch an account's latest 300 games; add /2000 or /all "
        "for more. demo:chess, demo:shogi and demo:gomoku are the games that come with kibitz.",
        required=True,
        allow_leading_hyphen=True,
        validator=_refuse_unknown_options,
    ),
]
FilterFlags = Annotated[
    _FilterFlags | None,
    Parameter(name="*", group=Group("Choosing games", sort_key=1), show_default=False),
]
Json = Annotated[
    bool, Parameter(help="Print one JSON document and nothing else.", show_default=False)
]
Language = Annotated[
    Literal["en", "ja"] | None,
    Parameter(help="The language of the results. By default, that of your locale."),
]
Seed = Annotated[int, Parameter(help="The same seed gives the same result.")]
Rules = Annotated[
    str | None,
    Parameter(help="The rules: freestyle, standard, renju or chess960. By default, the model's."),
]
Size = Annotated[int | None, Parameter(help="The gomoku board's size. By default, the model's.")]
OUTPUT = Parameter(name=["--output", "-o"], allow_leading_hyphen=True)
