"""The training loop: steps until the budget is spent, with checks and checkpoints on the way."""

import logging
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from kibitz.data.positions import Batch
from kibitz.data.training_set import Cursor, TrainingSet
from kibitz.errors import KibitzError
from kibitz.model.scores import score
from kibitz.training.budget import Budget, learning_rate_scale
from kibitz.training.checkpoint import Checkpoint, RunState, Snapshot
from kibitz.training.learner import Learner

log = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 10
#: Checks against the validation games, evenly through the budget.
_CHECKS = 8
_CHECK_POSITIONS = 2_000
#: In nats. Less than this is within a check's noise.
_CLEARLY_WORSE = 0.02
#: The share of samples whose rating is hidden, so that an unknown rating is learnt too.
_HIDDEN_RATINGS = 0.1
_SMOOTHING_STEPS = 50


@dataclass(frozen=True)
class Progress:
    #: The share of the budget that is spent, from 0 to 1.
    spent: float
    samples: int
    seconds: float
    seconds_left: float
    #: The policy's, over the latest training batches.
    loss: float
    top1: float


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
    data: TrainingSet
    budget: Budget
    state: RunState
    batch_size: int
    seed: int
    checkpoint: Checkpoint | None
    best_weights: dict[str, Tensor]

    @property
    def spent(self) -> float:
        return self.budget.spent(self.state.seconds, self.state.samples)

    def run(self, stop: threading.Event, on_progress: Callable[[Progress], None] | None) -> None:
        state, recent = self.state, np.zeros(2)
        began, saved_at = time.monotonic() - state.seconds, state.seconds
        for steps_here, (batch, cursor) in enumerate(self._prefetched(), 1):
            result = self.learner.step(batch, learning_rate_scale(state.steps, self.spent))
            self._require_finite(math.isfinite(result.loss))
            state.steps += 1
            state.samples += len(batch)
            state.cursor = cursor
            state.seconds = time.monotonic() - began
            if int(self.spent * _CHECKS) > state.checks:
                self._check()
            if on_progress:
                recent += (np.array(result[1:]) - recent) / min(steps_here, _SMOOTHING_STEPS)
                left = state.seconds * (1 - self.spent) / max(self.spent, 1e-9)
                on_progress(
                    Progress(self.spent, state.samples, state.seconds, left, *recent.tolist())
                )
            if self.spent == 1 or stop.is_set():
                break
            if state.seconds - saved_at >= _CHECKPOINT_SECONDS:
                self._save()
                saved_at = state.seconds
        self._save()

    def _prefetched(self) -> Iterator[tuple[Batch, Cursor]]:
        """A thread makes each batch while the one before it trains."""
        left = self.budget.samples and self.budget.samples - self.state.samples
        batches = self.data.batches(self.batch_size, self.seed, self.state.cursor, left)

        def make() -> tuple[Batch, Cursor] | None:
            began = time.thread_time()
            if made := next(batches, None):
                batch, cursor = made
                draws = np.random.default_rng([self.seed, *cursor]).random(len(batch))
                batch.inputs.ratings[draws < _HIDDEN_RATINGS] = 0
            self.state.batch_seconds += time.thread_time() - began
            return made

        with ThreadPoolExecutor(1) as maker:
            coming = maker.submit(make)
            while self.spent < 1 and (made := coming.result()):
                coming = maker.submit(make)
                yield made

    def _check(self) -> None:
        """Remembers the best weights, and goes back to them if the last are clearly worse."""
        state = self.state
        state.checks = int(self.spent * _CHECKS)
        # Nothing can be learnt by heart before it has been seen twice.
        may_overfit = state.samples > self.data.positions * self.spent
        scores = may_overfit and score(
            self.learner.outputs, self.data.game, self.data.validation(_CHECK_POSITIONS)
        )
        if not scores:
            return
        self._require_finite(math.isfinite(scores.log_loss))
        if state.best_loss is None or scores.log_loss < state.best_loss:
            state.best_loss, state.best_samples = scores.log_loss, state.samples
            self.best_weights = self.learner.weights()
        elif self.spent == 1 and scores.log_loss > state.best_loss + _CLEARLY_WORSE:
            self.learner.network.load_state_dict(self.best_weights)
            log.warning(
                f"The network began to learn these games by heart, so the weights after "
                f"{state.best_samples:,} samples were kept. More games would help."
            )

    def _save(self) -> None:
        weights = self.learner.weights()
        self._require_finite(all(each.isfinite().all() for each in weights.values()))
        if self.checkpoint:
            tensors = {
                "weights": weights,
                "optimiser": self.learner.optimiser_state(),
                "best": self.best_weights,
            }
            self.checkpoint.save(Snapshot(self.state, tensors))

    def _require_finite(self, is_finite: bool) -> None:
        if not is_finite:
            raise KibitzError(
                f"The loss stopped being finite after {self.state.samples:,} samples, so no model "
                "was written. Try a lower --learning-rate."
            )
