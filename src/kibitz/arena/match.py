from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from kibitz._core import Board
from kibitz.arena import openings as opening_boards
from kibitz.arena.arena import Pair, played
from kibitz.arena.elo import elo, score_interval
from kibitz.arena.sprt import Sprt
from kibitz.arena.table import Table
from kibitz.errors import KibitzError, check_seed
from kibitz.files import StrPath, check_writable
from kibitz.games import game_named
from kibitz.machine import usable_cores
from kibitz.play.turn import Limits
from kibitz.protocols.dialects import MAX_NODES, MAX_THREADS
from kibitz.protocols.players import PlayerLike, is_outside, model_of, opened
from kibitz.records.record import Record
from kibitz.records.sources import Paths
from kibitz.records.writing import write, writer_for
from kibitz.words import flag

#: The least and the most of each number.
_RANGES = {
    "games": (1, 10**9), "movetime": (0.001, 3600), "nodes": (1, MAX_NODES), "clock": (0, 86_400),
    "increment": (0, 3600), "byoyomi": (0, 3600), "margin": (0, 3600), "opening_plies": (0, 200),
    "parallel": (1, MAX_THREADS),
}  # fmt: skip


@dataclass(frozen=True)
class MatchResult:
    """For the first player. The Elo interval is 95%."""

    games: int
    wins: int
    draws: int
    losses: int
    score: float
    elo: float
    elo_low: float
    elo_high: float
    #: Games lost by either player through a crash, a hang, an illegal move or the clock.
    forfeits: int = 0
    #: Of a sequential test: its log-likelihood ratio, and "passed" or "failed" once it has ended.
    llr: float | None = None
    sprt: str | None = None
    #: Whether Ctrl-C ended it.
    interrupted: bool = False

    @classmethod
    def of(cls, wins: int, draws: int, losses: int, forfeits: int = 0) -> "MatchResult":
        games = wins + draws + losses
        scores = ((wins + draws / 2) / games, *score_interval(wins, draws, losses))
        estimate, low, high = (elo(score, games) for score in scores)
        return cls(games, wins, draws, losses, scores[0], estimate, low, high, forfeits)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def match(
    first: PlayerLike,
    second: PlayerLike,
    *,
    games: int = 100,
    game: str | None = None,
    rules: str | None = None,
    size: int | None = None,
    movetime: float | None = None,
    nodes: int | None = None,
    clock: float | None = None,
    increment: float = 0,
    byoyomi: float = 0,
    margin: float = 0.05,
    openings: Paths | None = None,
    opening_plies: int | None = None,
    sprt: str | tuple[float, float] | None = None,
    parallel: int | None = None,
    seed: int = 0,
    output: StrPath | None = None,
    on_progress: Callable[[MatchResult], None] | None = None,
) -> MatchResult:
    """Plays two players against each other, swapping colours after every game.

    Each is a model, `random`, or PLAYER text such as "my.kibitz,rating=1500" or "cmd:stockfish".
    Times are in seconds, and with any of them or `nodes` a model searches. Each pair of games
    begins with one of the `openings`, or a sampled one. `sprt` is two Elo differences, and ends the
    match once it is clear which is nearer. The games go to `output`, in the format that its suffix
    names. Ctrl-C ends the match with the games so far.
    """
    _check_ranges(
        games=games, movetime=movetime, nodes=nodes, clock=clock, increment=increment,
        byoyomi=byoyomi, margin=margin, opening_plies=opening_plies, parallel=parallel,
    )  # fmt: skip
    check_seed(seed)
    limits = _limits(movetime, nodes, clock, increment, byoyomi)
    tally = _Tally(None if sprt is None else Sprt.of(sprt))
    empty = _empty_board((first, second), game, rules, size)
    if output is not None:
        writer_for(None, output, empty.game)
        check_writable(Path(output))

    with ExitStack() as stack:

        def lane() -> Pair:
            is_limited = limits.is_timed or bool(nodes)
            one, other = (opened(each, empty, is_limited) for each in (first, second))
            return stack.enter_context(one), stack.enter_context(other)

        players, random = lane(), np.random.default_rng(seed)
        starts = (
            opening_boards.from_records(openings, empty, opening_plies, (games + 1) // 2, random)
            if openings
            else opening_boards.sampled(players, empty, opening_plies, random)
        )
        twice = (board.copy() for board in starts for _ in range(2))
        numbered = zip(range(games), twice, strict=False)
        tables = (Table(number, board, limits, margin) for number, board in numbered)
        lanes = [players, *(lane() for _ in range(min(parallel or _lanes(players), games) - 1))]
        finished = stack.enter_context(closing(played(tables, lanes, seed)))
        records = tally.records(finished, (players[0].name, players[1].name), on_progress)
        if output is None:
            deque(records, 0)
        else:
            write(records, output)
    return tally.result()


class _Tally:
    def __init__(self, test: Sprt | None) -> None:
        self._test, self._forfeits, self._interrupted = test, 0, False
        self._points: Counter[float] = Counter()

    def records(
        self,
        tables: Iterator[Table],
        names: tuple[str, str],
        on_progress: Callable[[MatchResult], None] | None,
    ) -> Iterator[Record]:
        earlier = 0.0
        try:
            for table in tables:
                yield (record := table.record(names))
                points = {table.colour: 1, "draw": 0.5}.get(record.winner or "", 0)
                self._points[points] += 1
                self._forfeits += table.is_forfeited
                if self._test and table.number % 2:
                    self._test.add(earlier + points)
                earlier = points
                if on_progress:
                    on_progress(self.result())
                if self._test and self._test.verdict:
                    return
        except KeyboardInterrupt:
            if not self._points:
                raise
            self._interrupted = True

    def result(self) -> MatchResult:
        points, test = self._points, self._test
        return replace(
            MatchResult.of(points[1], points[0.5], points[0], self._forfeits),
            llr=test.llr if test else None,
            sprt=test.verdict if test else None,
            interrupted=self._interrupted,
        )


def _check_ranges(**numbers: float | None) -> None:
    for name, number in numbers.items():
        least, most = _RANGES[name]
        if number is not None and not least <= number <= most:
            raise KibitzError(f"{flag(name)} must be from {least:,} to {most:,}.")


def _limits(
    movetime: float | None, nodes: int | None, clock: float | None, increment: float, byoyomi: float
) -> Limits:
    has_clock = clock is not None or bool(increment or byoyomi)
    if has_clock and (movetime or (increment and byoyomi) or not (clock or byoyomi)):
        raise KibitzError(
            "Give one time control: --movetime, --clock with or without --increment, "
            "or --byoyomi with or without --clock."
        )
    # Nothing stands between a player and this clock, but a busy machine can still hold it up.
    overhead = Limits.overhead if has_clock else 0
    clock = (clock or 0) if has_clock else None
    return Limits(nodes, movetime, clock, increment, byoyomi, overhead=overhead)


def _empty_board(
    players: tuple[PlayerLike, PlayerLike], name: str | None, rules: str | None, size: int | None
) -> Board:
    models = list(filter(None, map(model_of, players)))
    name = name or (models[0].game if models else "chess" * any(map(is_outside, players)))
    if not name:
        raise KibitzError("Neither player names a game. Add --game chess, shogi or gomoku.")
    game = game_named(name)
    for model in models:
        model.require_game(name, "play")
    board = (models[0] if models else game).board(rules=rules, size=size)
    for model in models:
        model.encoding.check_size(game.size_of(board))
    return board


def _lanes(players: Pair) -> int:
    """One side thinks at a time. Players that take no time use every core as it is."""
    if not any(player.takes_time for player in players):
        return 1
    return max(usable_cores() // max(player.threads for player in players), 1)
