"""Mining puzzles from many games, until enough have been found."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from kibitz.analysis.explaining.themes import Theme
from kibitz.analysis.judging.judge import Judge
from kibitz.analysis.judging.panel import panel_of
from kibitz.analysis.puzzles.difficulty import SolverLevel
from kibitz.analysis.puzzles.exercise import Exercise
from kibitz.analysis.puzzles.finders import GameSearch, Wanted
from kibitz.analysis.puzzles.sources import SourceGame
from kibitz.analysis.puzzles.themes import topics_from, usual_topics
from kibitz.analysis.review.open_rules import readings_of
from kibitz.analysis.values import as_values
from kibitz.games import GAMES, position_key
from kibitz.model.model import Model
from kibitz.progress import INTERRUPTIONS, Monitor

#: Each judge is handed this many games at a time.
_GAMES_PER_JUDGE = 8
#: A set has at least this many kinds of puzzle, unless finding them takes more than this many games
#: for each puzzle.
_MIN_KINDS = 3
_GAMES_FOR_VARIETY = 8


@dataclass(frozen=True)
class Puzzles:
    """A set of exercises, as `puzzles` returns it."""

    #: "chess", "shogi" or "gomoku".
    game: str
    #: The exercises. Those that were found in games come easiest first. Those from a player's own
    #: mistakes come in the order in which they are worth studying.
    exercises: list[Exercise]
    #: The number of games that were searched.
    games: int
    #: Whether the work was stopped early, so that there may be fewer exercises than were asked for.
    interrupted: bool = False

    def as_dict(self) -> dict[str, Any]:
        """Return the set as `kibitz puzzles --json` prints it."""
        values: dict[str, Any] = as_values(self)
        for each, exercise in zip(values["exercises"], self.exercises, strict=True):
            each |= {"position": exercise.board.position(), "goal": exercise.goal}
        return values


def wanted_for(
    model: Model, themes: str | Sequence[str], rating: int | str | None, difficulty: str | None
) -> Wanted:
    """Read the user's choices. With no theme, every puzzle has more than one move to find."""
    level, topics = SolverLevel.of(model, rating, difficulty), topics_from(model.game, themes)
    min_turns = 1 if topics or difficulty == "easy" else 2
    return Wanted(topics or usual_topics(model.game), level, min_turns)


def mine(
    games: Iterable[SourceGame],
    wanted: Wanted,
    monitor: Monitor,
    *,
    count: int,
    max_games: int,
    seed: int,
    keep: Callable[[Exercise], bool] = lambda _: True,
) -> Puzzles:
    """Return up to `count` puzzles, at most one from each game. A stop keeps those found so far.

    `keep` is called with each puzzle as it is found, and may refuse one that is known already.
    """
    model, found, searched = wanted.level.predictor.model, _Collection(count, keep), 0
    left = islice((each for each in games if each.record.game == model.game), max_games)

    def search(judge: Judge, game: SourceGame) -> Exercise | None:
        monitor.check()
        # A record that names no rules is read under the strictest that fit it.
        record = readings_of(game.record)[-1]
        chooser = random.Random(f"{seed} {record.moves}")
        return next(GameSearch(judge, record, game.plies, wanted, chooser).puzzles(), None)

    interrupted = False
    try:
        with panel_of(None, model, GAMES[model.game].board(), stop=monitor.stop) as panel:
            batches = iter(lambda: list(islice(left, _GAMES_PER_JUDGE * panel.size)), [])
            for puzzle in (each for batch in batches for each in panel.map(search, batch)):
                searched += 1
                if puzzle:
                    found.offer(puzzle)
                if searched > _GAMES_FOR_VARIETY * count or not wanted.is_varied:
                    found.take_spares()
                if found.is_full:
                    break
                monitor.advance(max(len(found.taken) / count, searched / max_games))
    except INTERRUPTIONS:
        interrupted = True
    found.take_spares()
    return Puzzles(model.game, sorted(found.taken, key=_hardness), searched, interrupted)


@dataclass
class _Collection:
    """The puzzles that have been found. Once it has many of one kind, more of those are spares."""

    count: int
    keep: Callable[[Exercise], bool]
    taken: list[Exercise] = field(default_factory=list)
    _spares: list[Exercise] = field(default_factory=list)
    _positions: set[str] = field(default_factory=set)

    @property
    def is_full(self) -> bool:
        return len(self.taken) == self.count

    def offer(self, puzzle: Exercise) -> None:
        if (position := position_key(puzzle.board)) in self._positions:
            return
        self._positions.add(position)
        if sum(_kind(each) == _kind(puzzle) for each in self.taken) >= self.count / _MIN_KINDS:
            self._spares.append(puzzle)
        elif self.keep(puzzle):
            self.taken.append(puzzle)

    def take_spares(self) -> None:
        while self._spares and not self.is_full:
            if self.keep(puzzle := self._spares.pop(0)):
                self.taken.append(puzzle)


def _kind(puzzle: Exercise) -> object:
    """Return what a varied set varies: the theme, or the length of a mate where plies count."""
    if not puzzle.mate_in:
        return puzzle.theme
    return Theme.MATE if GAMES[puzzle.question.game].pairs_moves else puzzle.mate_in


def _hardness(exercise: Exercise) -> tuple[float, int]:
    return -(exercise.chance or 0), len(exercise.line)
