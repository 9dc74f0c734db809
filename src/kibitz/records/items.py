"""What a format's reader yields."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import pyarrow as pa

from kibitz._core import Board
from kibitz.games.gomoku import GOMOKU


@dataclass
class Draft:
    """A game that Python has replayed. The core completes it, as it does the games it reads."""

    board: Board
    winner: str | None = None
    ending: str | None = None
    #: As the file spells them, under the names of the table's columns.
    tags: dict[str, str] = field(default_factory=dict)
    clocks: list[float | None] = field(default_factory=list)
    times: list[float | None] = field(default_factory=list)
    evals: list[float | None] = field(default_factory=list)
    comments: list[str | None] = field(default_factory=list)
    #: As a table holds it.
    advice: list[dict[str, Any]] = field(default_factory=list)

    def note(self, values: list[float | None], value: float) -> None:
        """Sets the latest move's entry in `clocks`, `times` or `evals`."""
        if self.board.ply:
            values += [None] * (self.board.ply - len(values))
            values[self.board.ply - 1] = value

    def comment(self, text: str) -> None:
        if self.board.ply and text.strip():
            self.comments += [None] * (self.board.ply - len(self.comments))
            self.comments[-1] = "\n".join(filter(None, [self.comments[-1], text.strip()]))


@dataclass(frozen=True)
class Skip:
    """A game that could not be read."""

    line: int | None
    reason: str


class Chunk(NamedTuple):
    """Whole games for the core to read, on any thread."""

    format: str
    data: bytes
    #: Of its first line, or first position in a binary file.
    line: int


@dataclass(frozen=True)
class Rows:
    """Games that are a table already."""

    table: pa.Table


Item: TypeAlias = Draft | Skip | Chunk | Rows


@dataclass(frozen=True)
class Assumptions:
    """What the user says about records that do not say it themselves."""

    game: str | None = None
    rules: str | None = None
    size: int | None = None

    @property
    def gomoku_rules(self) -> str | None:
        return self.rules if self.rules in GOMOKU.rules else None
