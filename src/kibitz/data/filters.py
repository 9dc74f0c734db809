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

ENDINGS = (
    "resignation", "time", "foul", "abandoned", "adjudication", "agreement", "move-limit",
    *dict.fromkeys(ending for game in GAMES.values() for ending in game.endings),
    "interrupted", "unknown",
)  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class Filters:
    """Which games count, and which of their plies. Every condition that is given must hold."""

    game: str | None = None
    """chess, shogi or gomoku. By default, the one that most of the records are."""
    rules: str | None = None
    """freestyle, standard, renju or chess960. Gomoku records that name none are taken for these."""
    size: int | None = None
    """The gomoku board's size. Move text, which names none, is taken for this."""
    ratings: str | tuple[int, int] | None = None
    """LO-HI: games with both players in the range. An end may be left out, or be a shogi rank."""
    player: Sequence[str] = ()
    """Only this player's moves, whatever the case. Repeat it for other spellings."""
    side: Literal["first", "second"] | None = None
    """Only one side's moves. First is White in chess, and Black in shogi and gomoku."""
    min_ply: int = 0
    """Leave out each game's first plies."""
    min_clock: float | None = None
    """Leave out moves made with fewer seconds left, where the clock is known."""
    min_length: int | None = None
    """Games of at least this many plies."""
    max_length: int | None = None
    """Games of at most this many plies."""
    since: str | None = None
    """Games played in or after YYYY, YYYY-MM or YYYY-MM-DD."""
    until: str | None = None
    """Games played in or before YYYY, YYYY-MM or YYYY-MM-DD."""
    speed: Sequence[str] = ()
    """bullet, blitz, rapid, classical or correspondence. Repeat it for several."""
    no_bullet: bool = False
    """Leave out bullet games."""
    decisive: bool = False
    """Only games that one side won."""
    ending: Sequence[str] = ()
    """Only games that ended so, such as checkmate. Repeat it for several."""
    no_ending: Sequence[str] = ()
    """Leave out games that ended so, such as time. Repeat it for several."""

    def __post_init__(self) -> None:
        for name in ("player", "speed", "ending", "no_ending"):
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        for name in ("since", "until"):
            object.__setattr__(self, name, _date(name, getattr(self, name)))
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
        if not isinstance(self.ratings, str):
            return self.ratings
        # One rank is a range already. The dash in "3-dan" is the rank's own.
        ends = re.split(r"(?i)[-–~〜～](?!dan|kyu)", self.ratings)
        ends *= 2 if Rank.parse(self.ratings) else 1
        for end in ends:
            check_rank(end, self.game)
        low, high = (_band(ends[0])[0], _band(ends[1])[1]) if len(ends) == 2 else (1, 0)
        if low > high:
            _refuse(
                "ratings", self.ratings, "give a range such as 1400-1699, or 3kyu-1dan in shogi"
            )
        return low, high

    def assumptions(self) -> Assumptions:
        return Assumptions(self.game, self.rules, self.size)

    def given(self) -> dict[str, object]:
        """The conditions that differ from their defaults."""
        values = ((each, getattr(self, each.name)) for each in fields(self))
        return {each.name: value for each, value in values if value != each.default}


def _band(end: str) -> tuple[int, int]:
    """The ratings that one end of a range stands for: none, if it cannot be read."""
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


def _date(name: str, text: str | None) -> str | None:
    if text is None:
        return None
    month, day = "0?[1-9]|1[0-2]", "0?[1-9]|[12][0-9]|3[01]"
    found = re.fullmatch(rf"([0-9]{{4}})(?:[-./]({month})(?:[-./]({day}))?)?", str(text).strip())
    if not found:
        _refuse(name, text, "give YYYY, YYYY-MM or YYYY-MM-DD")
    return "-".join(part.zfill(2) for part in found.groups() if part)
