"""Trains an evaluator on an endless supply of positions, which a teacher's network scores.

Some threads, the *players*, take games from the records and play quick variations of them with the
evaluator as it is so far. They keep the records' positions, and a share of those that their
searches evaluate. The teacher scores them all, while another thread trains on what has been
gathered. The teacher and the training run on a GPU if there is one.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
from teacher_networks import TeacherNetwork

from kibitz._core import AlphaBeta, Board, Network, Samples
from kibitz.data.positions import games_for_core
from kibitz.data.score_scale import ScoreScale, expected_scores
from kibitz.games.results import NO_RESULT
from kibitz.model.evaluator import Evaluator
from kibitz.nets.nnue import Nnue
from kibitz.training.nnue.learner import learner_for
from kibitz.training.nnue.targets import Labels
from kibitz.training.nnue.window import Window
from kibitz.training.optim.recipes import RECIPES
from kibitz.training.ranks import ALONE

log = logging.getLogger(__name__)

#: A variation has this many plies, of which the first few are chosen at random among the best.
_PLIES, _VARIED_PLIES = 60, 4
#: A move is searched for about this many nodes, and one in `_INTERVAL` of the evaluated positions
#: is kept. The positions of one search are much alike, so many quick games teach more than a few
#: thorough ones.
_NODES, _INTERVAL = 40, 8
#: A *lesson* is the positions from this many games. A batch comes from one lesson.
GAMES_PER_LESSON = 500
#: The oldest lessons are dropped after this many, which take about 10 GB in chess. With only a few
#: dozen, the network learns their games by heart.
_LESSONS_KEPT = 1500
BATCH_SIZES = {"cpu": 16_384, "gpu": 32_768}
#: This share of the recipe's learning rate is used. A run at the full rate left a sixth of its
#: units dead, although the rate was not proved to be the cause.
LR_SCALE = 0.5
#: The weights decay as they would in a training set of this many positions.
_NOMINAL_POSITIONS = 300_000_000
_REPORTS = 20


@dataclass
class Distillation:
    """One run, in which the `student` learns the `teacher`'s scores."""

    records: pa.Table
    teacher: TeacherNetwork
    student: Nnue
    #: The network that the players use. It is replaced by the student's as that learns.
    network: Network
    lessons: deque[Window] = field(default_factory=lambda: deque(maxlen=_LESSONS_KEPT))
    #: For each lesson so far, its number of positions, and the mean squared error in expected score
    #: of the network that played its games. That network had not been trained on them.
    sizes: list[int] = field(default_factory=list)
    errors: list[float] = field(default_factory=list)
    steps: int = 0
    samples: int = 0

    @property
    def batch_size(self) -> int:
        return BATCH_SIZES["cpu" if self.teacher.device.type == "cpu" else "gpu"]

    def run(self, seconds: float, players: int, seed: int = 0) -> Evaluator:
        """Train for `seconds` with this many threads of `players`, and return the student."""
        device, recipe, game = self.teacher.device, RECIPES["adamw"], self.student.game
        learner = learner_for(device)(self.student, recipe, device, LR_SCALE)
        random, reports, reported = np.random.default_rng(seed), 1, 0
        with self._playing(players, seed), ThreadPoolExecutor(1) as pool:
            began = time.monotonic()
            while (spent := (time.monotonic() - began) / seconds) < 1:
                lesson = self.lessons[random.integers(len(self.lessons))]
                runs = lesson.take(
                    random.integers(lesson.runs, size=self.batch_size // Samples.RUN)
                )
                learner.find_gradients([[runs]], pool, ALONE)
                rate = recipe.rate_scale(self.steps, spent)
                learner.optimisers.set_rates(rate, runs.size / _NOMINAL_POSITIONS)
                learner.optimisers.step()
                self.steps, self.samples = self.steps + 1, self.samples + runs.size
                if spent * _REPORTS >= reports and len(self.errors) > reported:
                    log.info(
                        f"{spent:.0%}: {self.samples:,} samples of {sum(self.sizes):,} positions. "
                        "In new ones, the players' expected score is "
                        f"{np.sqrt(np.mean(self.errors[reported:])):.2%} from the teacher's."
                    )
                    reports, reported = reports + 1, len(self.errors)
                    self.network = Network(game, *map(np.ravel, learner.quantised()))
        return Evaluator(game, *learner.quantised(), ScoreScale(1))

    @contextmanager
    def _playing(self, threads: int, seed: int) -> Iterator[None]:
        """Keep adding lessons within the block, which begins once there is one."""
        stop = threading.Event()

        def keep_playing(random: np.random.Generator) -> None:
            while not stop.is_set():
                self._add_lesson(random)

        first, *randoms = np.random.default_rng(seed).spawn(1 + threads)
        with ThreadPoolExecutor(threads) as pool:
            running = [pool.submit(keep_playing, each) for each in randoms]
            try:
                self._add_lesson(first)
                yield
            finally:
                stop.set()
                for each in running:
                    each.result()

    def _add_lesson(self, random: np.random.Generator) -> None:
        drawn = self.records.take(random.integers(len(self.records), size=GAMES_PER_LESSON))
        (setups, moves, lengths), network = games_for_core(drawn), self.network
        engine = AlphaBeta(network, 1, 1)
        engine.start_sampling(_INTERVAL)
        for setup, record in zip(setups, np.split(moves, np.cumsum(lengths)[:-1]), strict=True):
            cut = int(random.integers(max(len(record), 1)))
            engine.play(
                Board(self.student.game, *setup),
                record[:cut].tolist(),
                nodes=_NODES,
                first_scored=cut,
                move_limit=cut + _PLIES,
                varied_plies=_VARIED_PLIES,
                seed=int(random.integers(1 << 62)),
            )
        samples = engine.take_samples()
        samples.add_positions((setups, moves, lengths, np.ones(len(moves), bool)))
        targets = expected_scores(self.teacher.log_odds(samples))
        results = np.full(len(targets), NO_RESULT, np.int8)
        lesson = Window(samples, Labels(targets, np.ones_like(targets), results))
        own = expected_scores(samples.forward(network, np.arange(lesson.runs, dtype=np.uintp)))
        self.lessons.append(lesson)
        self.sizes.append(len(lesson))
        self.errors.append(float(np.mean((own - targets) ** 2)))
