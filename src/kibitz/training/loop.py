"""The training loop: steps until the budget is spent, with checks and checkpoints on the way."""

import logging
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import pyarrow as pa
from torch import Tensor

from kibitz.data.positions import Batch
from kibitz.data.training_set import TrainingSet
from kibitz.errors import KibitzError
from kibitz.inputs import Encoding
from kibitz.model.curves import MEASURES
from kibitz.model.measures import Scored, means
from kibitz.model.scores import score
from kibitz.records.table import thinned
from kibitz.training.budget import Budget
from kibitz.training.checkpoint import Checkpoint, RunState, Snapshot
from kibitz.training.crew import Crew, crew_of
from kibitz.training.learner import Learner, Lesson
from kibitz.training.options import Options
from kibitz.training.ranks import ALONE, Ranks

log = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 10
_CHECK_POSITIONS = 2_000
#: In nats. Less than this is within a check's noise.
_CLEARLY_WORSE = 0.02
_SMOOTHING_SAMPLES = 10_000


@dataclass(frozen=True)
class Progress:
    #: The share of the budget that is spent, from 0 to 1.
    spent: float
    samples: int
    seconds: float
    seconds_left: float
    #: As in `Evaluation`, over the latest training batches. None without the head.
    top1: float | None
    log_loss: float | None
    result_accuracy: float | None
    result_log_loss: float | None


@contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """Within the block, Ctrl-C sets the event and raises nothing."""
    pressed = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield pressed
        return
    previous = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, previous)


@dataclass
class Loop:
    learner: Learner
    heads: list[str]
    data: TrainingSet
    encoding: Encoding
    budget: Budget
    options: Options
    state: RunState
    checkpoint: Checkpoint | None
    batch_size: int
    #: How many threads share each batch.
    parts: int = 1
    #: If so, its weights do not decay, and those it starts with are the first to beat.
    starts_trained: bool = False
    #: A share of the recipe's rates.
    most_pace: float = 1
    #: Gives a batch targets other than its moves and results, told how much a result counts.
    aim: Callable[[Batch, float], Batch] | None = None
    ranks: Ranks = ALONE
    _best_weights: dict[str, Tensor] = field(default_factory=dict)

    @property
    def spent(self) -> float:
        return self.budget.spent(self.state.seconds, self.state.samples)

    @property
    def _keeps_best(self) -> bool:
        """Validation scores the moves played, which are not always what is being learnt."""
        teaching = self.data.teaching
        is_taught = teaching.self_play_games or (self.starts_trained and teaching.labelled_games)
        return self.learner.recipe.keeps_best and not is_taught

    def restore(self, tensors: dict[str, dict[str, Tensor]]) -> None:
        self.learner.restore(tensors["weights"], tensors["optimiser"])
        self._best_weights = tensors["best"]

    def run(
        self,
        stop: threading.Event,
        on_progress: Callable[[Progress], None] | None,
        test_games: list[pa.Table],
    ) -> None:
        """`test_games` get a curve of their own, which decides nothing."""
        state, saved_at, left = self.state, self.state.seconds, self.budget.samples
        ranks = self.ranks
        watched = {
            "validation": self.data.validation(_CHECK_POSITIONS),
            "test": thinned(test_games, _CHECK_POSITIONS),
        }
        # Ranks stop together, on the step that passes the budget.
        left = left - state.samples if left and ranks.count == 1 else None
        own_size = math.ceil(self.batch_size / ranks.count)
        draws = self.data.draws(own_size, self.options.seed, state.cursor, left, ranks.share)
        recent: dict[str, float] = {}
        if self.starts_trained and not state.samples and self._keeps_best:
            before = score(self.learner.outputs, self.encoding, watched["validation"])
            self._keep_best(before.as_dict() if before else {})
        began = time.monotonic() - state.seconds
        with crew_of(self.parts) as crew:
            for parts, cursor, batch_seconds in crew.batches(draws, self.encoding):
                if self.spent == 1:
                    break
                sums = self._step(crew, parts)
                seconds = (time.monotonic() - began) * ranks.is_first
                state.seconds, stops = ranks.totals(seconds, stop.is_set())
                state.cursor = cursor
                state.batch_seconds += batch_seconds
                if ranks.is_first and int(self.spent * self.options.checks) > state.checks:
                    self._check(watched)
                    began = time.monotonic() - state.seconds
                if on_progress and ranks.is_first:
                    fading = math.exp(-sums["positions"] / _SMOOTHING_SAMPLES)
                    recent = {name: fading * recent.get(name, 0) + sums[name] for name in sums}
                    on_progress(self._progress(means(recent)))
                if stops:
                    break
                if state.seconds - saved_at >= _CHECKPOINT_SECONDS:
                    self._save()
                    saved_at = state.seconds
        self._save()

    def _step(self, crew: Crew, parts: list[Batch]) -> dict[str, float]:
        state, recipe, size = self.state, self.learner.recipe, sum(map(len, parts))
        uses = state.samples / max(self.data.games_with_result, 1)
        value_scale = recipe.value_scale(uses) if "policy" in self.heads else 1

        def study(part: Batch) -> Lesson:
            if self.aim:
                return self.learner.study(self.aim(part, value_scale), len(part) / size)
            return self.learner.study(part, len(part) / size, value_scale)

        lessons = crew.study(study, parts)
        self._require_finite(all(math.isfinite(lesson.loss) for lesson in lessons))
        pace = min(recipe.pace(state.steps / max(self.spent, 1e-9)), self.most_pace)
        # Decay is in proportion to the rate, but must not slow with the pace.
        samples = round(self.ranks.totals(size)[0])
        decay = self._epochs_of_decay(samples) / pace
        rate = pace * recipe.rate_scale(state.steps, self.spent)
        self.learner.learn(lessons, rate, decay, self.ranks)
        state.steps += 1
        state.samples += samples
        measures = [Scored(lesson.batch, lesson.outputs).measures() for lesson in lessons]
        sums = {name: sum(float(each[name].sum()) for each in measures) for name in measures[0]}
        state.sums = {name: state.sums.get(name, 0) + sums[name] for name in sums}
        return sums

    def _epochs_of_decay(self, samples: int) -> float:
        """Nothing can be learnt by heart until samples begin to come round again."""
        # A turned board is worth less than a new one.
        epoch = self.data.positions * math.sqrt(self.data.symmetries)
        passes = 0 if self.starts_trained else self.state.samples / epoch
        return min(max(2 * passes - 1, 0), 1) * samples / epoch

    def _progress(self, scores: dict[str, float]) -> Progress:
        state = self.state
        left = state.seconds * (1 - self.spent) / max(self.spent, 1e-9)
        measures = {name: scores.get(name) for name in MEASURES}
        return Progress(self.spent, state.samples, state.seconds, left, **measures)

    def _check(self, watched: dict[str, list[pa.Table]]) -> None:
        """Adds a point to each curve."""
        state = self.state
        state.checks = int(self.spent * self.options.checks)
        scores = {"training": means(state.sums)}
        for name, tables in watched.items():
            if evaluation := score(self.learner.outputs, self.encoding, tables):
                scores[name] = evaluation.as_dict()
        state.sums = {}
        for games, each in scores.items():
            measures = {name: each.get(name) for name in MEASURES}
            self._require_finite(all(math.isfinite(value or 0) for value in measures.values()))
            state.curves.append({"samples": state.samples, "games": games, **measures})
        if self._keeps_best and "validation" in scores:
            self._keep_best(scores["validation"])

    def _keep_best(self, validation: dict[str, float]) -> None:
        """Remembers the best weights, and goes back to them if the last are clearly worse."""
        state = self.state
        loss = validation.get("log_loss" if "policy" in self.heads else "result_log_loss")
        if loss is None:
            return
        if state.best_loss is None or loss < state.best_loss:
            state.best_loss, state.best_samples = loss, state.samples
            self._best_weights = self.learner.weights()
        elif self.spent == 1 and loss > state.best_loss + _CLEARLY_WORSE:
            self.learner.network.load_state_dict(self._best_weights)
            state.kept_samples = state.best_samples
            log.warning(
                f"The weights after {state.best_samples:,} samples were kept, since later ones did "
                "worse on validation. The network may be learning by heart: more games would help."
            )

    def _save(self) -> None:
        weights = self.learner.weights()
        self._require_finite(all(each.isfinite().all() for each in weights.values()))
        if self.checkpoint:
            tensors = {
                "weights": weights,
                "optimiser": self.learner.optimiser_state(),
                "best": self._best_weights,
            }
            self.checkpoint.save(Snapshot(self.state, tensors))

    def _require_finite(self, is_finite: bool) -> None:
        if not is_finite:
            raise KibitzError(
                f"The loss stopped being finite after {self.state.samples:,} samples, so no model "
                "was written. Try a lower --learning-rate."
            )
