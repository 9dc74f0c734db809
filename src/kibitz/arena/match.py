"""The public `match` function, and the result that it returns."""

import logging
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from kibitz.arena import openings as opening_boards
from kibitz.arena.arena import Pair, played
from kibitz.arena.conditions import check_ranges, empty_board, limits_of
from kibitz.arena.elo import elo
from kibitz.arena.scores import Scores
from kibitz.arena.sprt import Sprt
from kibitz.arena.table import MatchGame, paired
from kibitz.errors import KibitzError, check_seed
from kibitz.files import Output, StrPath
from kibitz.games import GAMES
from kibitz.machine import usable_cores
from kibitz.protocols.players import PlayerLike, files_of, opened
from kibitz.records.record import Record
from kibitz.records.sources import Paths, expand
from kibitz.records.writing import open_records, write, writer_for

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class MatchResult:
    """The result of a match, from the first player's point of view.

    The Elo interval allows for games that share an opening, and for identical games.

    Attributes:
        games: The number of games that were finished.
        wins: How many games the first player won.
        draws: How many games were drawn.
        losses: How many games the first player lost.
        score: The first player's average score, from 0 to 1. A draw counts as a half.
        elo: The estimate of how much stronger the first player is, in rating points.
        elo_low: The lower end of the 95% confidence interval of `elo`.
        elo_high: The upper end of that interval.
        forfeits: How many games either player lost by a crash, a hang, an illegal move or on time.
        llr: The log-likelihood ratio of the sequential test, or None if there was no test.
        sprt: "passed" or "failed" once the sequential test has ended, and otherwise None.
        interrupted: Whether Ctrl-C ended the match.
        repeats: How many games repeated an earlier one move for move, with the same colours.
    """

    games: int
    wins: int
    draws: int
    losses: int
    score: float
    elo: float
    elo_low: float
    elo_high: float
    forfeits: int = 0
    llr: float | None = None
    sprt: str | None = None
    interrupted: bool = False
    repeats: int = 0

    @classmethod
    def of(cls, scores: Scores) -> "MatchResult":
        """Return the counts and the Elo estimate for these scores."""
        games, repeats = scores.games, scores.repeats
        score = (scores.wins + scores.draws / 2) / games
        estimate, low, high = (elo(each, games - repeats) for each in (score, *scores.interval()))
        counts = games, scores.wins, scores.draws, scores.losses
        return cls(*counts, score, estimate, low, high, repeats=repeats)

    def as_dict(self) -> dict[str, Any]:
        """Return the fields as a dictionary that can be written as JSON."""
        return asdict(self)


def match(
    first: PlayerLike,
    second: PlayerLike,
    *,
    games: int = 100,
    game: str | None = None,
    rules: str | None = None,
    size: int | None = None,
    start: str | None = None,
    movetime: float | None = None,
    nodes: int | None = None,
    clock: float | None = None,
    increment: float = 0,
    byoyomi: float = 0,
    margin: float = 0.05,
    openings: Paths | None = None,
    opening_plies: int | None = None,
    sprt: str | tuple[float, float] | None = None,
    adjudicate: bool = False,
    parallel: int | None = None,
    seed: int = 0,
    output: StrPath | None = None,
    on_progress: Callable[[MatchResult], None] | None = None,
) -> MatchResult:
    """Play a match between two players, who swap colours after every game.

    Each opening is played twice, once with each player moving first. Times are in seconds, and a
    model searches if it is given any time or `nodes`. Ctrl-C or an error ends the match early. The
    games so far are then saved, beside `output` if that already holds a finished match.

    Args:
        first: The player whose point of view the result takes. It is a model, `"random"`, or text
            as the command line takes it, such as `"my.kibitz,rating=1500"` or `"cmd:stockfish"`.
        second: The opponent, given in the same way.
        games: How many games to play, unless `sprt` ends the match sooner.
        game: "chess", "shogi" or "gomoku". By default it is the game of the players' models, or
            chess for outside engines.
        rules: The name of the rule set, such as "renju".
        size: The size of a gomoku board.
        start: The position that every game begins from, or the name of a shogi handicap.
        movetime: A fixed time for each move.
        nodes: The maximum number of positions to search for each move.
        clock: Each player's time for the whole game.
        increment: The time that is added to a player's clock for each move.
        byoyomi: The time for each move once a player's clock has run out.
        margin: How far a player may overstep its clock without losing on time.
        openings: Files of games or positions to take the openings from. Without them, openings
            are sampled from a model.
        opening_plies: The length of each opening. By default it is six plies, but a record with
            no result is used whole. By default no opening is sampled if a player varies its own
            moves, or if `start` is a set-up position.
        sprt: Two Elo differences, such as `(0, 20)` or `"0,20"`, for a sequential probability
            ratio test. The match ends once it is clear which is nearer to the truth.
        adjudicate: Whether to end a game once both players agree that it is won or drawn.
        parallel: How many games to play at once. By default, players that search fill the cores.
        seed: The seed for the openings and for the players' random choices.
        output: A file to save the games in. Its suffix chooses the format.
        on_progress: A function that receives the result so far after each game.

    Returns:
        The first player's wins, draws and losses, and the Elo difference with its interval.

    Raises:
        KibitzError: An option is invalid, a player cannot be started or does not play this game,
            or `output` cannot be written.
    """
    check_ranges(
        games=games,
        movetime=movetime,
        nodes=nodes,
        clock=clock,
        increment=increment,
        byoyomi=byoyomi,
        margin=margin,
        opening_plies=opening_plies,
        parallel=parallel,
    )
    check_seed(seed)
    if start and openings:
        raise KibitzError("Give --start or --openings, but not both.")
    totals = _MatchTotals(None if sprt is None else Sprt.of(sprt))
    empty = empty_board((first, second), game, rules, size, start)
    limits = limits_of(GAMES[empty.game], movetime, nodes, clock, increment, byoyomi)
    # A handicap game still has its opening to come, but sampled moves would spoil any other start
    # position.
    is_set_up = bool(empty.start) and empty.start not in GAMES[empty.game].starts.values()
    opening_plies = 0 if is_set_up and opening_plies is None else opening_plies
    if output is not None:
        writer_for(None, output, empty.game)
    openings = expand(openings) if openings else []

    with ExitStack() as stack:
        reads = [*openings, *files_of(first), *files_of(second)]
        saved = None if output is None else stack.enter_context(open_records(output, reads))

        def lane() -> Pair:
            is_limited = limits.is_timed or bool(nodes)
            one, other = (opened(each, empty, is_limited) for each in (first, second))
            return stack.enter_context(one), stack.enter_context(other)

        players, random = lane(), np.random.default_rng(seed)
        starts = (
            opening_boards.from_records(openings, empty, opening_plies, (games + 1) // 2, random)
            if openings
            else opening_boards.for_players(players, empty, opening_plies, random)
        )
        if (
            is_set_up
            and games > 2
            and not (opening_plies or limits.is_timed or _any_varies(players))
        ):
            log.warning("These players may repeat their games. --opening-plies 2 varies them.")
        tables = paired(starts, games, limits, margin, adjudicate)
        lanes = [
            players,
            *(lane() for _ in range(min(parallel or _default_lanes(players), games) - 1)),
        ]
        finished = stack.enter_context(
            closing(played(tables, lanes, seed, is_timed=limits.is_timed))
        )
        records = totals.records(finished, players, on_progress)

        def so_far(saved: Output) -> Iterator[Record]:
            """Yield the records, and then mark whether the output holds a complete match."""
            yield from records
            saved.is_finished = not (totals.failure or totals.result().interrupted)

        if saved:
            write(so_far(saved), saved)
        else:
            deque(records, 0)
    if totals.failure:
        raise totals.failure
    return totals.result()


class _MatchTotals:
    """The running totals of a match."""

    def __init__(self, test: Sprt | None) -> None:
        self._test, self._forfeits, self._interrupted = test, 0, False
        self._scores = Scores()
        #: The error that ended the match early. It is raised after the games have been saved.
        self.failure: BaseException | None = None

    def records(
        self,
        tables: Iterator[MatchGame],
        players: Pair,
        on_progress: Callable[[MatchResult], None] | None,
    ) -> Iterator[Record]:
        """Count each finished game and yield its record, until the match ends or is cut short."""
        try:
            for table in tables:
                yield table.record(players)
                self._scores.add_table(table)
                self._forfeits += table.is_forfeited
                if self._test and table.number % 2:
                    self._test.update(self._scores.effective_pairs)
                if on_progress:
                    on_progress(self.result())
                if self._test and self._test.verdict:
                    return
        except KeyboardInterrupt:
            if not self._scores.games:
                raise
            self._interrupted = True
        except (Exception, SystemExit) as failure:
            if not self._scores.games:
                raise
            self.failure = failure

    def result(self) -> MatchResult:
        test = self._test
        return replace(
            MatchResult.of(self._scores),
            forfeits=self._forfeits,
            llr=test.llr if test else None,
            sprt=test.verdict if test else None,
            interrupted=self._interrupted,
        )


def _any_varies(players: Pair) -> bool:
    return any(player.varies for player in players)


def _default_lanes(players: Pair) -> int:
    """Return how many games to play at once by default.

    Only one side of a game thinks at a time, so a game needs the threads of one player. Players
    that do not search already use every core for their batches.
    """
    if not any(player.takes_time for player in players):
        return 1
    return max(usable_cores() // max(player.threads for player in players), 1)
