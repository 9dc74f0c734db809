"""The steps of `improve`: its rounds, and the final match against the model that it was given.

A round is self-play, training, a match that chooses the best network, and a match that measures it.
"""

import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from kibitz.arena.arena import played
from kibitz.arena.match import MatchResult
from kibitz.arena.scores import Scores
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

#: A round's self-play takes this share of the run's time, within the two limits below.
_PLAYING_SHARE = 1 / 10
_MIN_PLAYING_SECONDS = 30
_MAX_PLAYING_SECONDS = 600
#: A network that starts from nothing outgrows its games sooner, so its rounds are shorter.
_NEW_PLAYING_SHARE = 1 / 16
#: Another round begins only if there is time for this share of one.
_MIN_ROUND_SHARE = 0.9
#: A round's match has about this many games for each game of self-play, within the limits below.
#: The count is scaled down if there are more workers than local cores.
_MATCH_SHARE = 0.15
_MIN_MATCH_GAMES = 20
_MAX_MATCH_GAMES = 400
#: The final match is this many times as long as the last round's.
_FINAL_MATCH_FACTOR = 4


@dataclass
class Cycle:
    """Plays the rounds of one `improve` run within its budget of `seconds`."""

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
        """Return whether there is time for another round."""
        return self._rounds_left >= _MIN_ROUND_SHARE

    @property
    def _rounds_left(self) -> float:
        """Return how many more rounds like the last would fit before the final match."""
        *_, before, now = [0, 0, *(each.seconds for each in self.rounds.done)]
        final = _FINAL_MATCH_FACTOR * _MATCH_SHARE * self._usual_playing
        left = self.seconds - now - (0 if self.rounds.is_from_nothing else final)
        return left / (now - before) if now > before else math.inf

    @property
    def _usual_playing(self) -> float:
        """Return the seconds of self-play in any round but the last."""
        share = _NEW_PLAYING_SHARE if self.rounds.is_from_nothing else _PLAYING_SHARE
        return min(max(self.seconds * share, _MIN_PLAYING_SECONDS), _MAX_PLAYING_SECONDS)

    @property
    def _playing(self) -> float:
        """Return the seconds of self-play. The last round stretches over the time that is left."""
        stretch = self._rounds_left if self._rounds_left < 1 + _MIN_ROUND_SHARE else 1
        return min(self._usual_playing * stretch, self.seconds / 2)

    def play_round(self) -> None:
        """Play games, train a new network on them, test it in matches, and record the round."""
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
            count = 2 * int(np.clip(_MATCH_SHARE * here, _MIN_MATCH_GAMES, _MAX_MATCH_GAMES) / 2)
            score = self._match(new, best, count, random).score
            # The new network has learnt from more games, so it wins a tie.
            accepted = score >= 0.5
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

    def play_final_match(self) -> None:
        """Measure the best network against the given one, and put its Elo in the last round.

        No earlier game counts, so the choices made during the run cannot flatter the result.
        """
        rounds = self.rounds
        if rounds.is_from_nothing or not rounds.best:
            return
        best, given, last = rounds.network(rounds.best), rounds.network(0), rounds.done[-1]
        assert best and given
        games = _FINAL_MATCH_FACTOR * last.match_games
        log.info(f"The best network plays a final match of {games:,} games against the first.")
        self._began = time.monotonic() - rounds.seconds
        result = self._match(best, given, games, np.random.default_rng([self.seed, 0]))
        elo, low, high, games = self._elo(result)
        rounds.done[-1] = replace(last, elo=elo, elo_low=low, elo_high=high, elo_games=games)

    def _elo(self, fresh: MatchResult | None) -> tuple[float, float, float, int]:
        """Return the best network's Elo, the two ends of its interval, and the games behind them.

        Without a `fresh` match the best network has not changed, so the last round's figures hold.
        """
        if fresh:
            return fresh.elo, fresh.elo_low, fresh.elo_high, fresh.games - fresh.repeats
        for last in self.rounds.done[-1:]:
            return last.elo, last.elo_low, last.elo_high, last.elo_games
        return 0, 0, 0, 0

    def _trained(self, number: int, journal: Journal, seed: int) -> Model:
        """Train the round's network on the games of the recent rounds."""
        rounds, last = self.rounds, self.rounds.network(0 if self.method.RESTARTS else number - 1)
        replayed = rounds.replayed(number)
        earlier = [each.positions for each in rounds.done[number - len(replayed) :]]
        with _quietly():
            prepare(journal.path, rounds.path(number, "games"))
            trained = train(
                replayed,
                rounds.path(number, "kibitz"),
                from_model=last,
                checks=1,
                seed=seed,
                device=self.device,
                on_progress=lambda _: self._tick(),
                **self.method.training(last, [*earlier, journal.positions]),
            )
        if trained.report.interrupted:
            raise KeyboardInterrupt
        return trained

    def _match(
        self, new: Model, old: Model, games: int, random: np.random.Generator
    ) -> MatchResult:
        method = self.method
        pairs = [(method.player(new), method.player(old)) for _ in range(usable_cores())]
        tables = paired(self.method.starts(old, random), games, Limits(), margin=0)
        scores = Scores()
        for table in played(tables, pairs, seed=0, boards=method.MATCH_BOARDS):
            scores.add_table(table)
            self._tick()
        return MatchResult.of(scores)

    def _tick(self) -> None:
        """Report the share of the time that is spent."""
        if self.on_progress:
            self.on_progress(min((time.monotonic() - self._began) / self.seconds, 1))


@contextmanager
def _quietly() -> Iterator[None]:
    """Hide the messages of training within the block, since they are the same in every round."""
    names = "data", "files", "progress", "training"
    loggers = [logging.getLogger(f"kibitz.{name}") for name in names]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)
