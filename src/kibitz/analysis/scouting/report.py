"""Preparing for an opponent: what they open with, where they go wrong, and traps to set."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from kibitz._core import Board
from kibitz.analysis.judging.panel import Panel, panel_of
from kibitz.analysis.people import MovePredictor, all_probabilities
from kibitz.analysis.player_games import PlayerGame, PlayerGames, read_player_games
from kibitz.analysis.profile import Dates, PlayerRating, dates_of, latest_rating, ratings_of
from kibitz.analysis.review.open_rules import fits, is_open, likeliest_rules
from kibitz.analysis.scouting.errors import ErrorFinder, OpeningError
from kibitz.analysis.scouting.examiner import Examiner
from kibitz.analysis.scouting.groups import OpeningGroup, groups_of
from kibitz.analysis.scouting.repertoire import Branch, Repertoire, mean_score
from kibitz.analysis.scouting.traps import Trap, TrapFinder
from kibitz.analysis.values import as_values
from kibitz.data.filters import Filters
from kibitz.games import GAMES, opponent
from kibitz.inputs.circumstances import Circumstances
from kibitz.language import phrase
from kibitz.model.model import ModelLike
from kibitz.progress import INTERRUPTIONS, Monitor, OnProgress, portion
from kibitz.records.record import Record, start_board
from kibitz.records.sources import Paths
from kibitz.time_control import TimeControl

DEFAULT_GAMES = 1000
#: The share of the progress that building the opening trees stands for.
_TREES_SHARE = 0.05
#: The share of one side's progress that the search for errors stands for. Traps take the rest.
_ERRORS_SHARE = 0.35


@dataclass(frozen=True)
class ScoutedSide:
    """What scouting found in the player's games with one colour."""

    colour: str
    games: int
    #: The player's mean score in the games that have a result.
    score: float | None
    #: The first moves of the games, each with the moves that followed.
    tree: list[Branch]
    #: The positions in which the player keeps going wrong, the costliest first.
    errors: list[OpeningError]
    #: The traps that can be set for the player, the most promising first.
    traps: list[Trap]
    #: The games grouped by the names of their openings, the most played first.
    openings: list[OpeningGroup] = field(default_factory=list)


@dataclass(frozen=True)
class Scouting:
    """A report on an opponent's openings, as `scout` returns it."""

    #: The opponent's name, as the records spell it.
    player: str
    #: The number of games that the report covers.
    games: int
    #: The position that all the lines begin from, as a game with no moves.
    start: Record
    #: The openings, repeated errors and traps for each colour that the opponent has played.
    sides: list[ScoutedSide]
    #: The number of games that were left out for each reason.
    left_out: dict[str, int]
    #: The dates that the games cover, or None if no game has a date.
    dates: Dates | None = None
    #: The opponent's latest rating at each site and speed, the most played first.
    ratings: list[PlayerRating] = field(default_factory=list)
    #: Whether the work was stopped early. The openings are complete, but errors and traps may be
    #: missing.
    interrupted: bool = False

    @property
    def traps(self) -> list[Record]:
        """Return the traps of both sides, each as a record with variations."""
        return [trap.record for side in self.sides for trap in side.traps]

    def as_dict(self) -> dict[str, Any]:
        """Return the report as `kibitz scout --json` prints it."""
        values: dict[str, Any] = as_values(self)
        return values


def scout(
    records: Paths,
    player: str | Sequence[str] | None = None,
    model: ModelLike | None = None,
    *,
    games: int = DEFAULT_GAMES,
    filters: Filters | None = None,
    rating: int | str | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Scouting:
    """Find an opponent's openings, the errors that they repeat, and traps to set for them.

    Args:
        records: Files, folders or accounts, such as "lichess:NAME".
        player: The opponent's name, or several spellings of it. By default it is the player in
            `filters`, or else the owner of an account among the `records`.
        model: The model that predicts the opponent's moves where their games do not show them. By
            default it is the game's bundled one.
        games: How many of the latest games to read.
        filters: Which games count.
        rating: The rating or shogi rank that the model imitates. By default it is the opponent's
            latest.
        on_progress: A function that is called with the share of the work that is done.

    Returns:
        The report. After Ctrl-C it has the errors and traps found so far, and is `interrupted`.

    Raises:
        KibitzError: No player is named, the player has no games, or the model predicts no moves.
        KeyboardInterrupt: Ctrl-C came before the opening trees were built.
    """
    monitor = Monitor(on_progress)
    chosen = read_player_games(records, player, model, filters, games, monitor)
    return scout_games(chosen, monitor, rating=rating)


def scout_games(
    chosen: PlayerGames, monitor: Monitor, *, rating: int | str | None = None
) -> Scouting:
    """Do the work of `scout` on games that are already chosen."""
    chosen.model.require_head("policy", "Scouting")
    kept = _with_usual_setup(chosen.games)
    first = kept[0].record
    start = Record(game=first.game, start=first.start, rules=first.rules, size=first.size, moves=[])
    predictor = MovePredictor.of(chosen.model, rating)
    predictor = predictor._replace(level=predictor.level or latest_rating(kept))
    colours = GAMES[first.game].first, opponent(GAMES[first.game].first)
    groups = [own for colour in colours if (own := [x for x in kept if x.colour == colour])]
    scouts, interrupted = list[_SideScout](), False
    with panel_of(None, chosen.model, start_board(start), stop=monitor.stop) as panel:
        # The trees need no search and come first, so that a stopped run still has them all.
        trees = portion(monitor.advance, 0, _TREES_SHARE)
        for at, games in enumerate(groups):
            advance = portion(trees, at / len(groups), (at + 1) / len(groups))
            scouts.append(_SideScout(Repertoire(games[0].colour, games, advance), predictor, panel))
        try:
            searches = portion(monitor.advance, _TREES_SHARE, 1)
            for at, each in enumerate(scouts):
                each.search(monitor, portion(searches, at / len(groups), (at + 1) / len(groups)))
        except INTERRUPTIONS:
            monitor.stop.set()
            interrupted = True
    others = len(chosen.games) - len(kept)
    left_out = {"from another start, or under other rules": others} if others else {}
    return Scouting(
        player=chosen.player,
        games=len(kept),
        start=start,
        sides=[each.findings(chosen.player) for each in scouts],
        left_out=chosen.left_out | left_out,
        dates=dates_of(kept),
        ratings=ratings_of(kept),
        interrupted=interrupted,
    )


def _with_usual_setup(games: list[PlayerGame]) -> list[PlayerGame]:
    """Keep the games with the commonest start and rules. If they name no rules, choose some."""
    [(usual, _)] = Counter((each.record.start, each.record.rules) for each in games).most_common(1)
    kept = [each for each in games if (each.record.start, each.record.rules) == usual]
    if not is_open(kept[0].record):
        return kept
    rules = likeliest_rules([each.record for each in kept])
    fitting = (each for each in kept if fits(each.record, rules))
    return [each._replace(record=replace(each.record, rules=rules)) for each in fitting] or kept


class _SideScout:
    """Scouts the player's games with one colour, and holds what has been found so far."""

    def __init__(self, repertoire: Repertoire, predictor: MovePredictor, panel: Panel) -> None:
        latest = repertoire.games[0]
        self._rating = predictor.rating(latest.record, latest.colour)
        circumstances = Circumstances.of(TimeControl.parse(latest.record.time_control))

        def likely(boards: list[Board]) -> list[dict[int, float]]:
            turns = ((board, self._rating, circumstances) for board in boards)
            return all_probabilities(predictor.model, turns)

        self._repertoire, self._tree = repertoire, repertoire.branches(repertoire.root)
        examiner = Examiner(repertoire, panel, likely)
        self._errors, self._traps = ErrorFinder(examiner), TrapFinder(examiner)

    def search(self, monitor: Monitor, advance: OnProgress) -> None:
        """Look for errors and then for traps. Each of the two is one monitor step."""
        games = [each.record for each in self._repertoire.games]
        digest = hashlib.sha256(repr([(x.date, x.moves) for x in games]).encode()).hexdigest()
        name = f"{self._repertoire.colour} {self._rating} {digest}"
        self._errors.errors = monitor.step(
            f"errors {name}",
            list[OpeningError],
            lambda: self._errors.find(portion(advance, 0, _ERRORS_SHARE)),
        )
        advance(_ERRORS_SHARE)
        self._traps.traps = monitor.step(
            f"traps {name}",
            list[Trap],
            lambda: self._traps.find(portion(advance, _ERRORS_SHARE, 1)),
        )
        advance(1)

    def findings(self, player: str) -> ScoutedSide:
        games = self._repertoire.games
        return ScoutedSide(
            colour=self._repertoire.colour,
            games=len(games),
            score=mean_score(games),
            tree=self._tree,
            errors=self._errors.errors,
            traps=[_with_header(each, player) for each in self._traps.traps],
            openings=groups_of(self._repertoire),
        )


def _with_header(trap: Trap, player: str) -> Trap:
    """Return the trap, with the player's name and a title in its record."""
    event = phrase("A trap for {player}", player=player)
    if trap.name:
        event = phrase("A trap for {player}: {opening}", player=player, opening=trap.name)
    return replace(trap, record=replace(trap.record, players={trap.colour: player}, event=event))
