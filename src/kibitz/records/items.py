"""What a format's reader yields."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, TypeVar

import pyarrow as pa

from kibitz._core import MAX_TREE_DEPTH, Board
from kibitz.games import GAMES
from kibitz.records.tree import Variation

T = TypeVar("T")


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
    marks: list[list[str] | None] = field(default_factory=list)
    intro: str | None = None
    outro: str | None = None
    variations: list[Variation] = field(default_factory=list)
    #: `Record.tags`.
    other_tags: dict[str, str] = field(default_factory=dict)
    #: If not, a rating or rank may stand beside a name.
    has_exact_names: bool = False
    #: What was left out of a game that is kept: the line, if it is known, and the reason.
    losses: list[tuple[int | None, str]] = field(default_factory=list)
    #: In a variation, the plies before its first move, and how many lines it lies within.
    fork: int = 0
    depth: int = 0
    #: Comments' lines, by the plies played before them, or None for the ending.
    _remarks: dict[int | None, list[str]] = field(default_factory=lambda: defaultdict(list))

    def note(self, values: list[T | None], value: T) -> None:
        """Sets the latest move's entry in a list such as `clocks`."""
        if plies := self.board.ply - self.fork:
            values += [None] * (plies - len(values))
            values[plies - 1] = value

    def comment(self, text: str) -> None:
        """Adds to the comment on the latest move, or to the one before the first."""
        self._remarks[self.board.ply - self.fork].append(text)

    def comment_on_ending(self, text: str) -> None:
        self._remarks[None].append(text)

    def join_comments(self) -> None:
        """Moves what `comment` has gathered into the fields, once the line is read."""
        for plies, lines in self._remarks.items():
            if plies is None:
                self.outro = _joined(self.outro, lines)
            elif plies == 0:
                self.intro = _joined(self.intro, lines)
            else:
                self.comments += [None] * (plies - len(self.comments))
                self.comments[plies - 1] = _joined(self.comments[plies - 1], lines)
        self._remarks.clear()

    def mark(self, mark: str) -> None:
        """Adds to the marks on the latest move."""
        plies = self.board.ply - self.fork
        if 0 < plies <= len(self.marks) and (marks := self.marks[plies - 1]):
            marks.append(mark)
        else:
            self.note(self.marks, [mark])

    def branch(self, ply: int) -> "Draft":
        """A variation whose first move will be at `ply`, from 1. Play it out, then `attach` it."""
        if not self.fork < ply <= self.board.ply + 1:
            raise ValueError(f"a variation begins at ply {ply}, which its line does not reach")
        depth = self.depth + (not self.depth or ply > self.fork + 1)
        if depth > MAX_TREE_DEPTH:
            raise ValueError(f"variations nest deeper than the limit of {MAX_TREE_DEPTH}")
        board = self.board.copy()
        for _ in range(board.ply - ply + 1):
            board.undo()
        return Draft(board, losses=self.losses, fork=ply - 1, depth=depth)

    def attach(self, line: "Draft") -> None:
        """Takes in what `branch` gave, which is of no more use afterwards."""
        codes = line.board.history[line.fork :]
        for _ in codes:
            line.board.undo()
        self.add_variation(line, line.board.play_all(codes))

    def add_variation(self, line: "Draft", moves: list[str]) -> None:
        """As `attach`, for a reader that has the moves as text and keeps its own boards."""
        line.join_comments()
        ply, plies = line.fork + 1, len(moves)
        variation = Variation(
            ply=ply,
            moves=moves,
            winner=line.winner,
            ending=line.ending,
            clocks=_fitted(line.clocks, plies),
            times=_fitted(line.times, plies),
            evals=_fitted(line.evals, plies),
            comments=_fitted(line.comments, plies),
            marks=[each or [] for each in _fitted(line.marks, plies)],
            intro=line.intro,
            outro=line.outro,
            variations=_by_ply(each for each in line.variations if each.ply > ply),
        )
        if moves or line.ending or line.winner or line.intro or line.outro:
            self.variations.append(variation)
        # An alternative to a variation's first move is one more alternative to this line's.
        self.variations += [each for each in line.variations if each.ply == ply]

    def tree(self) -> dict[str, Any]:
        """The keys of a JSON line that the core knows nothing of."""
        values = {
            "marks": [each or [] for each in _fitted(self.marks, self.board.ply)],
            "intro": self.intro,
            "outro": self.outro,
            "variations": [each.as_dict() for each in _by_ply(self.variations)],
        }
        return {name: value for name, value in values.items() if value}


def _joined(earlier: str | None, lines: list[str]) -> str | None:
    return "\n".join(filter(None, [earlier, *map(str.strip, lines)])) or None


def _fitted(values: list[T | None], plies: int) -> list[T | None]:
    """A value for each move, or none at all."""
    values = values[:plies]
    return values + [None] * (plies - len(values)) if values.count(None) < len(values) else []


def _by_ply(variations: Iterable[Variation]) -> list[Variation]:
    return sorted(variations, key=lambda each: each.ply)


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

    def rules_for(self, game: str) -> str | None:
        """For a record that names none. A game that has usual rules keeps them."""
        known = GAMES.get(game)
        return self.rules if known and not known.usual_rules and self.rules in known.rules else None
