"""`Filters`, the user's choice of games and plies. `selection.py` applies it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Literal, NoReturn

from kibitz.errors import KibitzError
from kibitz.games import GAMES, game_named
from kibitz.games.ranks import Rank, check_rank
from kibitz.records.items import Assumptions
from kibitz.time_control import SPEEDS
from kibitz.words import flag

#: Every value that the filters `ending` and `no_ending` accept.
ENDINGS = (
    "resignation",
    "time",
    "foul",
    "abandoned",
    "adjudication",
    "agreement",
    "move-limit",
    *dict.fromkeys(ending for game in GAMES.values() for ending in game.endings),
    "interrupted",
    "unknown",
)


@dataclass(frozen=True, kw_only=True)
class Filters:
    """Conditions that choose games, and moves within them. All that are given must hold.

    Pass the conditions as keyword arguments. Each is also a command-line option of the same name.

    Raises:
        KibitzError: A condition has an invalid value.
    """

    # The docstrings below are also the options' help, which shows a second line wrongly indented.
    game: str | None = None
    """Use only chess, shogi or gomoku. Without it, training on a mixture takes the commonest."""
    rules: str | None = None
    """Use only this rule set, such as renju. A gomoku game that names none is assumed to use it."""
    size: int | None = None
    """Use only gomoku games on a board of this size. Plain move lists are assumed to have it."""
    ratings: str | tuple[int, int] | None = None
    """Use only games with both players rated in a range, such as 1400-1699, 2000- or 3kyu-1dan."""
    player: Sequence[str] = ()
    """Use only this player's moves. Case is ignored. You may give several spellings."""
    side: Literal["first", "second"] | None = None
    """Use only one side's moves. First is White in chess, and Black in shogi and gomoku."""
    min_ply: int = 0
    """Leave out this many plies at the start of each game."""
    min_clock: float | None = None
    """Leave out the moves after which the mover's clock showed fewer than this many seconds."""
    min_length: int | None = None
    """Use only games of at least this many plies."""
    max_length: int | None = None
    """Use only games of at most this many plies."""
    since: str | None = None
    """Use only games played in or after YYYY, YYYY-MM or YYYY-MM-DD."""
    until: str | None = None
    """Use only games played in or before YYYY, YYYY-MM or YYYY-MM-DD."""
    speed: Sequence[str] = ()
    """Use only bullet, blitz, rapid, classical or correspondence games. You may give several."""
    no_bullet: bool = False
    """Leave out bullet games."""
    decisive: bool = False
    """Use only games that one side won."""
    ending: Sequence[str] = ()
    """Use only games with this ending, such as checkmate. You may give several."""
    no_ending: Sequence[str] = ()
    """Leave out games with this ending, such as time. You may give several."""

    def __post_init__(self) -> None:
        for name in ("player", "speed", "ending", "no_ending"):
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        for name in ("since", "until"):
            object.__setattr__(self, name, _normalised_date(name, getattr(self, name)))
        games = [game_named(self.game)] if self.game else GAMES.values()
        _check_choices("rules", [self.rules], [rules for game in games for rules in game.rules])
        _check_choices("side", [self.side], ["first", "second"])
        _check_choices("speed", self.speed, SPEEDS)
        _check_choices("ending", self.ending, ENDINGS)
        _check_choices("no_ending", self.no_ending, ENDINGS)
        for name in ("min_ply", "min_clock", "min_length", "max_length"):
            if not (getattr(self, name) or 0) >= 0:
                _refuse(name, getattr(self, name), "it cannot be negative")
        if self.size is not None:
            sized = (each for each in (*games, *GAMES.values()) if each.has_sizes)
            next(sized).board(size=self.size)
        if limits := self.rating_range():
            text = self.ratings if isinstance(self.ratings, str) else "{}-{}".format(*limits)
            object.__setattr__(self, "ratings", text)

    def rating_range(self) -> tuple[int, int] | None:
        """Return the lowest and highest rating that `ratings` allows, or None if it is not set."""
        if not isinstance(self.ratings, str):
            return self.ratings
        # A single rank stands for a range of ratings. The dash in "3-dan" does not split a range.
        ends = re.split(r"(?i)[-–~〜～](?!dan|kyu)", self.ratings)
        ends *= 2 if Rank.parse(self.ratings) else 1
        for end in ends:
            check_rank(end, self.game)
        low, high = (
            (_rating_bounds(ends[0])[0], _rating_bounds(ends[1])[1]) if len(ends) == 2 else (1, 0)
        )
        if low > high:
            _refuse(
                "ratings", self.ratings, "give a range such as 1400-1699, or 3kyu-1dan in shogi"
            )
        return low, high

    def assumptions(self) -> Assumptions:
        """Return what the readers should assume for records that omit their game, rules or size."""
        return Assumptions(self.game, self.rules, self.size)

    def given(self) -> dict[str, object]:
        """Return the conditions that differ from their defaults, keyed by name."""
        values = ((each, getattr(self, each.name)) for each in fields(self))
        return {each.name: value for each, value in values if value != each.default}


def _rating_bounds(end: str) -> tuple[int, int]:
    """Return the lowest and highest rating that one end of a range stands for.

    A blank end covers every rating, and an unreadable one gives an empty range.
    """
    if rank := Rank.parse(end):
        return rank.low, rank.high
    if re.fullmatch(r"\s*[0-9]{1,5}\s*", end):
        return int(end), int(end)
    return (100_000, -1) if end.strip() else (0, 99_999)


def _refuse(name: str, value: object, advice: str) -> NoReturn:
    raise KibitzError(f"{flag(name)} {value}: {advice}.")


def _check_choices(name: str, values: Sequence[str | None], choices: Sequence[str]) -> None:
    for value in values:
        if value is not None and value not in choices:
            _refuse(name, value, f"choose from {', '.join(dict.fromkeys(choices))}")


def _normalised_date(name: str, text: str | None) -> str | None:
    """Return the date of the filter `name` as YYYY, YYYY-MM or YYYY-MM-DD, or refuse it."""
    if text is None:
        return None
    month, day = "0?[1-9]|1[0-2]", "0?[1-9]|[12][0-9]|3[01]"
    found = re.fullmatch(rf"([0-9]{{4}})(?:[-./]({month})(?:[-./]({day}))?)?", str(text).strip())
    if not found:
        _refuse(name, text, "give YYYY, YYYY-MM or YYYY-MM-DD")
    return "-".join(part.zfill(2) for part in found.groups() if part)
