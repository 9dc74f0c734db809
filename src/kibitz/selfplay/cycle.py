"""One round of `improve`: self-play, training, a match to pass, and a match that measures."""

import logging
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from kibitz.arena.arena import played
from kibitz.arena.match import MatchResult
from kibitz.arena.table import paired
from kibitz.data.preparing import prepare
from kibitz.machine import usable_cores
from kibitz.model.model import Model
from kibitz.play.turn import Limits
from kibitz.selfplay.generating import own_games
from kibitz.selfplay.journal import Journal
from kibitz.selfplay.methods import Method
from kibitz.selfplay.pool import WorkerPool
from kibitz.selfplay.rounds import Round, Rounds
from kibitz.training.run import train
from kibitz.words import counted

log = logging.getLogger(__name__)

#: A round's self-play takes this share of the run, within these limits in seconds.
_PLAYING_SHARE, _LEAST_PLAYING, _MOST_PLAYING = 1 / 10, 30, 600
#: A new network outgrows its games sooner.
_NEW_PLAYING_SHARE = 1 / 16
_MOST_OF_A_ROUND = 0.9
_MATCH_SHARE, _FEWEST_MATCH_GAMES, _MOST_MATCH_GAMES = 0.15, 20, 400


@dataclass
class Cycle:
    rounds: Rounds
    workers: WorkerPool
    method: Method
    seconds: float
    seed: int
    device: str
    on_progress: Callable[[float], None] | None

    def __post_init__(self) -> None:
        self._began = 0.0

    @property
    def has_time(self) -> bool:
        return self._rounds_left >= _MOST_OF_A_ROUND

    @property
    def _rounds_left(self) -> float:
        """If they are like the last."""
        *_, before, now = [0, 0, *(each.seconds for each in self.rounds.done)]
        return (self.seconds - now) / (now - before) if now > before else math.inf

    @property
    def _playing(self) -> float:
        """In seconds. The last round is stretched over the time that is left."""
        share = _NEW_PLAYING_SHARE if self.rounds.is_from_nothing else _PLAYING_SHARE
        usual = min(max(self.seconds * share, _LEAST_PLAYING), _MOST_PLAYING)
        stretch = self._rounds_left if self._rounds_left < 1 + _MOST_OF_A_ROUND else 1
        return min(usual * stretch, self.seconds / 2)

    def play_round(self) -> None:
        rounds, number = self.rounds, len(self.rounds.done) + 1
        best, random = rounds.network(rounds.best), np.random.default_rng([self.seed, number])
        seed = int(random.integers(2**62))
        journal = Journal(rounds.path(number, "jsonl"), number)
        self._began = time.monotonic() - rounds.seconds - journal.seconds
        jobs = own_games("kibitz", self.method.starts(best, random))
        plan = self.method.plan(best)
        journal.fill(self.workers, plan, jobs, self._playing, seed, self._tick)
        new, games = self._trained(number, journal, seed), len(journal.numbers)

        score, count, accepted, fresh = None, 0, True, None
        if best:
            here = games * min(usable_cores() / self.workers.size, 1)
            count = 2 * int(
                np.clip(_MATCH_SHARE * here, _FEWEST_MATCH_GAMES, _MOST_MATCH_GAMES) / 2
            )
            score = self._match(new, best, count, random).score
            # It has learnt from more games, so it gets the benefit of one standard error.
            accepted = score > 0.5 - 0.5 / math.sqrt(count)
            if accepted:
                first = rounds.network(rounds.first)
                assert first
                fresh = self._match(new, first, count, random)
        seconds = time.monotonic() - self._began
        rounds.add(
            Round(seconds, games, journal.positions, score, count, accepted, *self._elo(fresh))
        )
        match = "" if score is None else f"; it scored {score:.0%} in {count} games"
        fate = "and is accepted" if accepted else "and is turned down"
        if fresh:
            fate += f". A fresh match puts it at Elo {fresh.elo:+.0f} over the first network"
        log.info(
            f"Round {number}: a network learnt from {counted(games, 'new game')}{match}, {fate}."
        )

    def _elo(self, fresh: MatchResult | None) -> tuple[float, float, float, int]:
        """Without a match, the best network is the one it was before."""
        if fresh:
            return fresh.elo, fresh.elo_low, fresh.elo_high, fresh.games
        for last in self.rounds.done[-1:]:
            return last.elo, last.elo_low, last.elo_high, last.elo_games
        return 0, 0, 0, 0

    def _trained(self, number: int, journal: Journal, seed: int) -> Model:
        """It goes on from the last network, accepted or not."""
        rounds, last = self.rounds, self.rounds.network(number - 1)
        replayed = rounds.replayed(number)
        earlier = [each.positions for each in rounds.done[number - len(replayed) :]]
        with _quietly():
            prepare(journal.path, rounds.path(number, "games"))
            trained = train(
                replayed, rounds.path(number, "kibitz"), from_model=last, checks=1, seed=seed,
                device=self.device, on_progress=lambda _: self._tick(),
                **self.method.training(last, [*earlier, journal.positions]),
            )  # fmt: skip
        if trained.report.interrupted:
            raise KeyboardInterrupt
        return trained

    def _match(
        self, new: Model, old: Model, games: int, random: np.random.Generator
    ) -> MatchResult:
        method = self.method
        pairs = [(method.player(new), method.player(old)) for _ in range(usable_cores())]
        tables = paired(self.method.starts(old, random), games, Limits(), margin=0)
        points: Counter[float] = Counter()
        for table in played(tables, pairs, seed=0, boards=method.MATCH_BOARDS):
            points[table.points] += 1
            self._tick()
        return MatchResult.of(points[1], points[0.5], points[0])

    def _tick(self) -> None:
        if self.on_progress:
            self.on_progress(min((time.monotonic() - self._began) / self.seconds, 1))


@contextmanager
def _quietly() -> Iterator[None]:
    """Training would say the same things every round."""
    loggers = [logging.getLogger(f"kibitz.{name}") for name in ("data", "files", "training")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)
