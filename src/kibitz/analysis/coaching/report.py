"""A report on one player's games: the habits that cost them games, and what to practise."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from kibitz.analysis.coaching import tallies
from kibitz.analysis.coaching.digests import Example, GameDigest, digest_of
from kibitz.analysis.coaching.evidence import evidence_in
from kibitz.analysis.coaching.praise import Strength, strengths_of
from kibitz.analysis.coaching.priorities import Priority, priorities_of, recurring_in
from kibitz.analysis.coaching.strength import RatingEstimate, RatingEstimator
from kibitz.analysis.coaching.studied import GameStudy, has_peers, peer_risks
from kibitz.analysis.coaching.summary import summary_of
from kibitz.analysis.coaching.tallies import GameResults, MoveTally
from kibitz.analysis.judging.panel import panel_of
from kibitz.analysis.openings.naming import opening_of
from kibitz.analysis.people import MovePredictor, ratings_in
from kibitz.analysis.player_games import PlayerGame, PlayerGames, read_player_games
from kibitz.analysis.profile import Dates, PlayerRating, dates_of, latest_rating, ratings_of
from kibitz.analysis.puzzles.exercise import Exercise
from kibitz.analysis.puzzles.exercises import exercises_in, ranked
from kibitz.analysis.puzzles.misses import Miss, misses_in
from kibitz.analysis.review.game import Review, judged
from kibitz.analysis.review.open_rules import warn_of_unnamed_rules
from kibitz.analysis.values import as_values
from kibitz.data.filters import Filters
from kibitz.files import StrPath
from kibitz.games import GAMES
from kibitz.inputs.ratings import Rating
from kibitz.language import phrase, phrase_in
from kibitz.model.model import ModelLike
from kibitz.play.situations import Floats
from kibitz.progress import INTERRUPTIONS, Monitor, portion
from kibitz.protocols.players import PlayerLike
from kibitz.records.record import Record, start_board
from kibitz.records.sources import Paths

_DEFAULT_GAMES = 100
#: The seconds for a brief search, if the judge is no evaluator and no `movetime` is given.
_DEFAULT_SECONDS = 0.05
#: The share of a game's progress that its review stands for. Risks and puzzles take the rest.
_REVIEW_SHARE = 0.7


@dataclass(frozen=True)
class Coaching:
    """A report on one player's games, as `coach` returns it.

    The player's *peers* are players of the same rating in the same positions. A *tally* counts the
    player's mistakes in a group of moves, beside the number that the peers would make.
    """

    #: The player's name, as the records spell it.
    player: str
    #: The number of games that the report covers.
    games: int
    #: The rating that the player's moves suggest, with a 90% range, on the scale of their usual
    #: rating. It is None if no model knows the ratings of this game.
    estimate: RatingEstimate | None
    #: A tally for the opening, the middlegame and the endgame.
    phases: list[MoveTally]
    #: A tally for each colour and opening, the most played first.
    openings: list[MoveTally]
    #: The mistakes that make puzzles with only one solution, the most worth studying first.
    misses: list[Miss]
    #: Whether the work was stopped early, so that the report covers only some of the games.
    interrupted: bool
    #: The habits to work on, the costliest first. There are at most three, and maybe none.
    priorities: list[Priority]
    #: The words that describe the peers, such as "players of your rating", or None if the report
    #: has no comparison with peers.
    peers: str | None
    #: The tally of all the player's moves.
    overall: MoveTally
    #: A tally for each kind of mistake, such as "fork missed", the costliest first.
    themes: list[MoveTally]
    #: A tally for the moves made while losing, level and winning.
    standings: list[MoveTally]
    #: A tally for each range of time left on the clock.
    clocks: list[MoveTally]
    #: A tally for each period of the player's games, the oldest first.
    trend: list[MoveTally]
    #: The results of the games in which the player was ever winning.
    converting: GameResults
    #: The results of the games in which the player was ever losing.
    saving: GameResults
    #: The mistakes that the player made in the same position in more than one game.
    recurring: list[Example]
    #: The number of games that were left out for each reason.
    left_out: dict[str, int]
    #: The review of each game, the latest first. Only the player's own moves are labelled.
    reviews: list[Review] = field(repr=False)
    #: The dates that the games cover, or None if no game has a date.
    dates: Dates | None = None
    #: The player's latest rating at each site and speed, the most played first.
    ratings: list[PlayerRating] = field(default_factory=list)
    #: The paragraphs with which the report opens.
    summary: list[str] = field(default_factory=list)
    #: What the player does well, the clearest first.
    strengths: list[Strength] = field(default_factory=list)
    #: The results of all the games.
    results: GameResults | None = None
    #: The mean of the player's accuracy in each game, from 0 to 100. See `SideSummary`.
    accuracy: float | None = None
    #: The exercises that the player's mistakes make, the most worth studying first.
    exercises: list[Exercise] = field(default_factory=list)
    #: The working data of each game, from which the browser page makes filtered reports. What a
    #: digest holds may change.
    digests: list[GameDigest] = field(default_factory=list, repr=False)

    @property
    def puzzles(self) -> list[Record]:
        """Return the puzzle of each of the `misses`, as a record with its solution."""
        return [each.puzzle for each in self.misses]

    def as_dict(self) -> dict[str, Any]:
        """Return the report as `kibitz review --player --json` prints it.

        The `reviews` and the `digests` are left out.
        """
        values: dict[str, Any] = as_values(replace(self, reviews=[], digests=[]))
        del values["reviews"], values["digests"]
        return values


class _StudiedGame(NamedTuple):
    review: Review
    digest: GameDigest
    misses: list[Miss]
    exercises: list[Exercise]


def coach(
    records: Paths,
    player: str | Sequence[str] | None = None,
    model: ModelLike | None = None,
    *,
    game: str | None = None,
    games: int = _DEFAULT_GAMES,
    filters: Filters | None = None,
    rating: int | str | None = None,
    judge: PlayerLike | None = None,
    movetime: float | None = None,
    syzygy: StrPath | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Coaching:
    """Review a player's latest games, and advise them on what to work on.

    Args:
        records: Files, folders or accounts, such as "lichess:NAME".
        player: The player's name, or several spellings of it. By default it is the player in
            `filters`, or else the owner of an account among the `records`.
        model: The model that predicts people's moves. By default it is the game's bundled one.
        game: The game to use if the records hold several: "chess", "shogi" or "gomoku".
        games: How many of the latest games to review.
        filters: The games and moves to use. By default, all are used.
        rating: The rating or shogi rank of the people whom the player is compared with. By default
            it is the player's own in each game.
        judge: The model or engine that scores positions, as for `review`.
        movetime: The seconds for the first search of each position, as for `review`.
        syzygy: A folder of chess endgame tables, as for `review`.
        on_progress: A function that is called with the share of the work that is done.

    Returns:
        The report. After Ctrl-C it covers the games that were finished, and is `interrupted`.

    Raises:
        KibitzError: No player is named, the player has no games, or the model or the judge does
            not suit the game.
        KeyboardInterrupt: Ctrl-C came before any game was finished.
    """
    monitor = Monitor(on_progress)
    filters = replace(filters or Filters(), game=game) if game else filters
    chosen = read_player_games(records, player, model, filters, games, monitor)
    return coach_games(
        chosen, monitor, rating=rating, judge=judge, movetime=movetime, syzygy=syzygy
    )


def coach_games(
    chosen: PlayerGames,
    monitor: Monitor,
    *,
    rating: int | str | None = None,
    judge: PlayerLike | None = None,
    movetime: float | None = None,
    syzygy: StrPath | None = None,
) -> Coaching:
    """Do the work of `coach` on games that are already chosen. Each game is one monitor step."""
    model, empty = chosen.model, start_board(chosen.games[0].record)
    estimator = RatingEstimator(model)

    @cache
    def evidence(number: int) -> Floats:
        monitor.check()
        played = chosen.games[number - 1]
        return estimator.evidence(played.record, played.colour)

    predictors = _predictors(MovePredictor.of(model, rating), chosen.games, estimator, evidence)
    warn_of_unnamed_rules([each.record for each in chosen.games])
    studied, shares = list[_StudiedGame](), [0.0] * len(chosen.games)

    def study(played: PlayerGame, predictor: MovePredictor) -> _StudiedGame:
        def advance(share: float) -> None:
            shares[played.number - 1] = share
            monitor.advance(sum(shares) / len(shares))

        def search() -> GameStudy:
            on_progress = portion(advance, 0, _REVIEW_SHARE)
            review = judged(played.record, predictor, judges, on_progress, played.colour)
            risks = peer_risks(played, review.moves, predictor, evaluators)
            advance((1 + _REVIEW_SHARE) / 2)
            own = [review.moves[ply] for ply in played.plies]
            return GameStudy(review.moves, risks, misses_in(played, own, predictor, evaluators))

        # The findings depend on the rating, so they are not reused for another.
        level = predictor.rating(played.record, played.colour)
        name = f"game {played.number} {played.colour} {level} {' '.join(played.record.moves)}"
        found = monitor.step(name, GameStudy, search)
        # This is done game by game, so that little work is left after a stop.
        review = Review(
            played.record, found.moves, opening=opening_of(played.record), colour=played.colour
        )
        peers = predictor.name(played.record, played.colour)
        digest = digest_of(played, found, review.opening, peers, evidence(played.number).tolist())
        exercises = exercises_in(played, found.moves, found.misses)
        advance(1)
        return _StudiedGame(review, digest, found.misses, exercises)

    # A second game keeps the cores busy while the first waits for its last search.
    with ThreadPoolExecutor(2) as pool, ExitStack() as stack:
        judges = evaluators = stack.enter_context(
            panel_of(judge, model, empty, movetime, _DEFAULT_SECONDS, syzygy, monitor.stop)
        )
        if judge is not None or movetime is not None:
            evaluators = stack.enter_context(
                panel_of(None, model, empty, syzygy=syzygy, stop=monitor.stop)
            )
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        try:
            for each in pool.map(study, chosen.games, predictors):
                studied.append(each)
        except INTERRUPTIONS:
            monitor.stop.set()
            if not studied:
                raise
    report = report_on(
        chosen.player,
        [each.digest for each in studied],
        estimator,
        misses=_ranked_misses(studied),
        exercises=ranked(exercise for each in studied for exercise in each.exercises),
    )
    unreached = len(chosen.games) - len(studied)
    return replace(
        report,
        interrupted=unreached > 0,
        left_out=chosen.left_out
        | ({"not reached before the stop": unreached} if unreached else {}),
        reviews=[each.review for each in studied],
    )


def report_on(
    player: str,
    games: list[GameDigest],
    estimator: RatingEstimator | None,
    *,
    misses: list[Miss],
    exercises: list[Exercise],
) -> Coaching:
    """Return the report on games that have been studied, without its `reviews` and `left_out`."""
    game, moves = games[0].header.game, tallies.moves_in(games)
    played, evidence = [each.played for each in games], list(evidence_in(game, moves))
    sums = {each.number: np.array(each.evidence) for each in games}
    estimate = _estimate(estimator, played, sums.__getitem__) if estimator else None
    priorities = priorities_of(game, evidence, _practice_rating(played, estimate))
    converting = tallies.results_of(each for each in games if each.highest >= tallies.WINNING)
    saving = tallies.results_of(each for each in games if each.lowest < tallies.LOSING)
    accuracies = [each.accuracy for each in games if each.accuracy is not None]
    report = Coaching(
        player=player,
        games=len(games),
        estimate=estimate,
        phases=tallies.by_phase(game, moves),
        openings=tallies.by_opening(games),
        misses=misses,
        interrupted=False,
        priorities=priorities,
        peers=_peers(games) if moves[0].risk is not None else None,
        overall=tallies.tally(phrase_in("moves", "all"), moves),
        themes=tallies.by_motif(game, moves),
        standings=tallies.by_standing(moves),
        clocks=tallies.by_clock(moves),
        trend=tallies.by_period(games),
        converting=converting,
        saving=saving,
        recurring=recurring_in(moves),
        left_out={},
        reviews=[],
        dates=dates_of(played),
        ratings=ratings_of(played),
        strengths=strengths_of(evidence, priorities, converting, saving),
        results=tallies.results_of(games),
        accuracy=round(fmean(accuracies), 1) if accuracies else None,
        exercises=exercises,
        digests=games,
    )
    return replace(report, summary=summary_of(report))


def _estimate(
    estimator: RatingEstimator, games: list[PlayerGame], evidence: Callable[[int], Floats]
) -> RatingEstimate | None:
    """Estimate the rating on the player's usual scale, from the games not rated on another.

    `evidence` takes a game's number, and returns the evidence of the player's strength in it.
    """
    usual = next(iter(ratings_of(games)), None)
    if not (usual and GAMES[games[0].record.game].has_fide_ratings):
        return estimator.estimate(evidence(each.number) for each in games)
    comparable = (
        each
        for each in games
        if not (own := ratings_in(each.record).get(each.colour)) or own.scale == usual.scale
    )
    estimate = estimator.estimate(evidence(each.number) for each in comparable)
    return estimate and estimate.on_scale(usual.scale)


def _predictors(
    predictor: MovePredictor,
    games: list[PlayerGame],
    estimator: RatingEstimator,
    evidence: Callable[[int], Floats],
) -> list[MovePredictor]:
    """Return the predictor for each game, so that the player's peers always have a rating.

    A game without one takes the player's latest rating, or else the one that their moves suggest.
    """
    if predictor.level or not has_peers(predictor.model):
        return [predictor] * len(games)
    level = latest_rating(games)
    if not level and (estimate := _estimate(estimator, games, evidence)):
        level = Rating(estimate.rating, estimate.scale)
    unrated = predictor._replace(level=level)
    return [predictor if each.colour in each.record.ratings else unrated for each in games]


def _peers(games: list[GameDigest]) -> str:
    """Return the words for the players whom the report compares the player with."""
    names = {each.peers for each in games}
    return names.pop() if len(names) == 1 else phrase("players of your rating")


def _practice_rating(games: list[PlayerGame], estimate: RatingEstimate | None) -> str | None:
    """Return the online rating for which to choose the player's puzzles, if any is known."""
    known = next(iter(ratings_of(games)), estimate)
    if not known:
        return None
    has_scales = GAMES[games[0].record.game].has_fide_ratings
    return str(Rating(known.rating, known.scale).online if has_scales else known.rating)


def _ranked_misses(studied: list[_StudiedGame]) -> list[Miss]:
    """Return one miss for each position: first those that recur, then the costly and findable."""
    found: dict[str | None, Miss] = {}
    for game in studied:
        placings = {each.ply: each.placing for each in game.digest.moves}
        for miss in game.misses:
            first = found.get(placings[miss.move.ply], miss)
            games = sorted({*first.games, *miss.games})
            found[placings[miss.move.ply]] = replace(first, games=games)
    return sorted(
        found.values(),
        key=lambda each: (-len(each.games), each.move.credit * (each.chance or 1e-9)),
    )
