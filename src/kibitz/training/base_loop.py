"""The part that all training loops share: the budget, the checks and the checkpoints.

A check scores the network on held-out games, and adds a point to each training curve.
"""

import logging
import math
import signal
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa
from torch import Tensor

from kibitz.data.training_set import TrainingSet
from kibitz.errors import KibitzError
from kibitz.inputs import Encoding
from kibitz.model.curves import MEASURES
from kibitz.model.measures import Network, means
from kibitz.model.scores import score
from kibitz.records.table import thinned
from kibitz.training.checkpoint import Checkpoint, RunState, Snapshot
from kibitz.training.options import TrainingOptions
from kibitz.training.planning.budget import Budget
from kibitz.training.ranks import ALONE, Ranks
from kibitz.training.step.learner import Learner

log = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 10
_CHECK_POSITIONS = 2_000
_SMOOTHING_SAMPLES = 10_000

Sums = dict[str, float]


@dataclass(frozen=True)
class Progress:
    """The state of a training run, as `on_progress` receives it.

    The four measures are those of `Evaluation`, averaged over the latest training batches. Each is
    None if the network lacks the head for it.

    Attributes:
        spent: The share of the budget that is used, from 0 to 1.
        samples: The number of positions that have been trained on.
        seconds: The time that training has taken.
        seconds_left: An estimate of the time that remains.
        top1: Top-1 accuracy: the share of positions in which the move played was predicted.
        log_loss: The log loss of the moves played.
        result_accuracy: The share of positions in which the winner was predicted.
        result_log_loss: The log loss of the winner.
    """

    spent: float
    samples: int
    seconds: float
    seconds_left: float
    top1: float | None
    log_loss: float | None
    result_accuracy: float | None
    result_log_loss: float | None


@contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """Make Ctrl-C set the yielded event, and raise nothing, until the block ends."""
    pressed = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield pressed
        return
    previous = signal.signal(signal.SIGINT, lambda *_: pressed.set())
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, previous)


class Saved(NamedTuple):
    """A network in the form that its model file holds."""

    weights: bytes
    graph: bytes
    precision: str
    parameters: int


@dataclass
class BaseLoop(ABC):
    """Trains a network until its budget is spent. A subclass supplies the steps."""

    learner: Learner
    heads: list[str]
    data: TrainingSet
    encoding: Encoding
    budget: Budget
    options: TrainingOptions
    state: RunState
    checkpoint: Checkpoint | None
    batch_size: int
    #: How many threads share each batch.
    parts: int = 1
    #: Whether the network starts out trained, so that its first weights count as the best so far.
    starts_trained: bool = False
    ranks: Ranks = ALONE
    _best_weights: dict[str, Tensor] = field(default_factory=dict)

    @abstractmethod
    def _rounds(self) -> Generator[Sums]:
        """Return a generator that trains in rounds of steps, and yields each one's summed metrics.

        A round is one step on a CPU, and a fraction of a second's steps on a GPU.
        """

    @abstractmethod
    def _network(self) -> Network:
        """Return the network as it is now, for scoring."""

    @abstractmethod
    def _validation_loss(self, validation: Sums) -> float | None:
        """Return the loss by which the best weights are chosen, given a check's scores."""

    @abstractmethod
    def _is_clearly_worse(self, loss: float, best: float) -> bool:
        """Return whether a validation loss exceeds the best one by more than noise."""

    @abstractmethod
    def saved(self) -> Saved:
        """Return the network as it is now, ready for a model file."""

    @property
    def play_mode(self) -> str:
        """Return the `mode` in which the saved model plays by default."""
        return self.heads[0]

    @property
    def spent(self) -> float:
        """Return the share of the budget that is used, from 0 to 1."""
        return self.budget.spent(self.state.seconds, self.state.samples)

    @property
    def _keeps_best(self) -> bool:
        return self.learner.recipe.keeps_best

    def restore(self, tensors: dict[str, dict[str, Tensor]]) -> None:
        """Load the weights and the optimisers' state from a checkpoint's tensors."""
        self.learner.network.load_state_dict(tensors["weights"])
        self.learner.optimisers.restore(tensors["optimiser"])
        self._best_weights = tensors["best"]

    def run(
        self,
        stop: threading.Event,
        on_progress: Callable[[Progress], None] | None,
        test_games: list[pa.Table],
    ) -> None:
        """Train until the budget is spent or `stop` is set, and then write a checkpoint.

        The `test_games` get a curve of their own, which has no effect on training.
        """
        state, saved_at, ranks = self.state, self.state.seconds, self.ranks
        watched = {
            "validation": self.data.validation(_CHECK_POSITIONS),
            "test": thinned(test_games, _CHECK_POSITIONS),
        }
        recent: Sums = {}
        if self.starts_trained and not state.samples and self._keeps_best:
            before = score(self._network(), self.encoding, watched["validation"])
            self._keep_best(before.as_dict() if before else {})
        with closing(self._rounds()) as rounds:
            began = time.monotonic() - state.seconds
            while self.spent < 1 and (sums := next(rounds, None)):
                state.sums = {name: state.sums.get(name, 0) + sums[name] for name in sums}
                seconds = (time.monotonic() - began) * ranks.is_first
                state.seconds, stops = ranks.totals(seconds, stop.is_set())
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

    def _progress(self, scores: Sums) -> Progress:
        state = self.state
        left = state.seconds * (1 - self.spent) / max(self.spent, 1e-9)
        measures = {name: scores.get(name) for name in MEASURES if name != "around1"}
        return Progress(self.spent, state.samples, state.seconds, left, **measures)

    def _check(self, watched: dict[str, list[pa.Table]]) -> None:
        """Score the network on the `watched` games, and add a point to each curve."""
        state = self.state
        state.checks = int(self.spent * self.options.checks)
        scores = {"training": means(state.sums)}
        for name, tables in watched.items():
            if evaluation := score(self._network(), self.encoding, tables):
                scores[name] = evaluation.as_dict()
        state.sums = {}
        for games, each in scores.items():
            measures = {name: each.get(name) for name in MEASURES}
            self._require_finite(all(math.isfinite(value or 0) for value in measures.values()))
            state.curves.append({"samples": state.samples, "games": games, **measures})
        if self._keeps_best and "validation" in scores:
            self._keep_best(scores["validation"])

    def _keep_best(self, validation: Sums) -> None:
        """Remember the best weights, and go back to them if the final ones are clearly worse."""
        state, loss = self.state, self._validation_loss(validation)
        if loss is None:
            return
        if state.best_loss is None or loss < state.best_loss:
            state.best_loss, state.best_samples = loss, state.samples
            self._best_weights = self.learner.weights()
        elif self.spent == 1 and self._is_clearly_worse(loss, state.best_loss):
            self.learner.network.load_state_dict(self._best_weights)
            state.kept_samples = state.best_samples
            log.warning(
                f"The weights after {state.best_samples:,} samples were kept, since later ones did "
                "worse on validation. The network may be learning by heart: more games would help."
            )

    def _save(self) -> None:
        """Check that the weights are finite, and write a checkpoint if the run has one."""
        weights = self.learner.weights()
        self._require_finite(all(each.isfinite().all() for each in weights.values()))
        if self.checkpoint:
            tensors = {
                "weights": weights,
                "optimiser": self.learner.optimisers.state(),
                "best": self._best_weights,
            }
            self.checkpoint.save(Snapshot(self.state, tensors))

    def _require_finite(self, is_finite: bool) -> None:
        if not is_finite:
            raise KibitzError(
                f"The loss stopped being finite after {self.state.samples:,} samples, so no model "
                "was written. Try a lower --lr or --lr-scale."
            )
