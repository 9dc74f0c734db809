"""The bodies of requests. None can hold a path, a command or an unbounded amount of work."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from kibitz._core import Board
from kibitz.errors import KibitzError
from kibitz.games import game_named
from kibitz.protocols.dialects import MAX_LEVEL
from kibitz.time_control import TimeControl

MOST_SECONDS = 5
Name = Annotated[str, Field(max_length=200)]
#: A number or a shogi rank. It goes into PLAYER text, so it has no commas.
Rating = Annotated[int, Field(ge=1, le=9999)] | Annotated[str, Field(pattern=r"^[\w :-]{1,20}$")]
Seconds = Annotated[float, Field(ge=0.01, le=MOST_SECONDS)]
Level = Annotated[int, Field(ge=1, le=MAX_LEVEL)]
Clock = Annotated[float, Field(ge=0, le=10**6)]
Colour = Literal["black", "white"]


class UnknownError(KibitzError):
    """A request names something that the server does not have."""


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


def time_control(text: str | None) -> TimeControl | None:
    return TimeControl.typed(text) if text else None


class Position(Body):
    game: Name
    moves: Annotated[list[Annotated[str, Field(max_length=20)]], Field(max_length=1000)] = []
    start: Annotated[str, Field(max_length=1000)] | None = None
    rules: Name | None = None
    size: Annotated[int, Field(ge=1, le=100)] | None = None

    def board(self) -> Board:
        return game_named(self.game).board(self.moves, self.start, self.rules, self.size)


class Question(Position):
    #: By default, the game's bundled one.
    model: Name | None = None
    rating: Rating | None = None


class MoveRequest(Question):
    level: Level | None = None
    #: Play as the people that the model learnt from, with no search.
    imitate: bool = False
    seconds: Seconds = 1
    #: Whether a level or a bot may resign, and offer or accept a draw.
    resign: bool = True
    time_control: Name | None = None
    #: The seconds left.
    clocks: dict[Colour, Clock] = {}


class AnalysisRequest(Position):
    model: Name | None = None
    seconds: Seconds = 0.5
    lines: Annotated[int, Field(ge=1, le=8)] = 3


class GameRecord(Position):
    winner: Literal["black", "white", "draw"] | None = None
    ending: Name | None = None
    players: dict[Colour, Name] = {}
    levels: dict[Colour, Level] = {}
    ratings: dict[Colour, Rating] = {}
    time_control: Name | None = None


class Judged(Body):
    model: Name | None = None
    rating: Rating | None = None
    #: For each position.
    seconds: Seconds | None = None


class ReviewRequest(Judged):
    """Of a game in an upload, or else of the `record`."""

    upload: Name | None = None
    index: Annotated[int, Field(ge=1)] = 1
    record: GameRecord | None = None


class CoachingRequest(Judged):
    upload: Name
    player: Name
    games: Annotated[int, Field(ge=1, le=200)] = 20


class TrainingRequest(Body):
    upload: Name
    minutes: Annotated[float, Field(ge=0.01, le=600)] = 5
    player: Name | None = None
    #: The model to start from. For a `player` it is by default the game's bundled one.
    base: Name | None = None
