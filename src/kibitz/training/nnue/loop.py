"""The evaluator's training loop."""

import logging
import math
import time
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray

from kibitz.data.positions import LOSS, NO_RESULT, WIN
from kibitz.data.score_scale import ScoreScale
from kibitz.model.evaluator import Evaluator
from kibitz.model.measures import Network
from kibitz.training.base_loop import BaseLoop, Saved, Sums
from kibitz.training.devices import using_threads
from kibitz.training.nnue.learner import NnueLearner, losses
from kibitz.training.nnue.targets import Targets
from kibitz.training.nnue.window import Runs, Stream, Window

log = logging.getLogger(__name__)

_VALIDATION_POSITIONS = 200_000
#: As a share of the best validation loss. Less than this is within a check's noise.
_CLEARLY_WORSE = 0.01


@dataclass(kw_only=True)
class NnueLoop(BaseLoop):
    learner: NnueLearner
    targets: Targets

    def _steps(self) -> Generator[Sums]:
        state, ranks, recipe = self.state, self.ranks, self.learner.recipe
        stream = Stream(self.data, self.targets, self.batch_size, self.options.seed)
        batches = stream.batches(state.cursor)
        with using_threads(1), ThreadPoolExecutor(self.parts) as pool:
            while True:
                began = time.thread_time()
                window, runs, state.cursor = next(batches)
                own = runs[ranks.share.number :: ranks.count]
                parts = [window.take(each) for each in np.array_split(own, self.parts)]
                del window
                state.batch_seconds += time.thread_time() - began
                log_odds = self.learner.find_gradients(parts, pool, ranks)
                samples = round(ranks.totals(len(log_odds))[0])
                rate = recipe.rate_scale(state.steps, self.spent)
                self.learner.step(rate, samples / self.targets.positions)
                state.samples += samples
                yield _measures(log_odds, np.concatenate([each.labels.results for each in parts]))

    def _network(self) -> Network:
        return self._evaluator(ScoreScale(1)).outputs

    def _evaluator(self, scale: ScoreScale) -> Evaluator:
        return Evaluator(self.data.game.name, *self.learner.quantised(), scale)

    @cached_property
    def _validation(self) -> Runs | None:
        if not (tables := self.data.validation(_VALIDATION_POSITIONS)):
            return None
        window = Window(tables, self.targets)
        return window.take(np.arange(window.runs)) if window.runs else None

    def _log_odds(self, runs: Runs) -> NDArray[np.float32]:
        return runs.samples.forward(self._evaluator(ScoreScale(1)).network, runs.numbers)

    def _validation_loss(self, validation: Sums) -> float | None:
        if not (runs := self._validation):
            return None
        errors = losses(torch.from_numpy(self._log_odds(runs)), runs.labels)
        return float(errors.sum() / runs.labels.weights.sum())

    def _is_clearly_worse(self, loss: float, best: float) -> bool:
        return loss > best * (1 + _CLEARLY_WORSE)

    def saved(self) -> Saved:
        scale = ScoreScale(1)
        if runs := self._validation:
            known = runs.labels.results != NO_RESULT
            scale = ScoreScale.fitted(self._log_odds(runs)[known], runs.labels.results[known], 1)
            log.info(self._error_beside_baseline(runs))
        evaluator = self._evaluator(scale)
        return Saved(evaluator.to_bytes(), b"", "int16", evaluator.rows.size + evaluator.heads.size)

    def _error_beside_baseline(self, runs: Runs) -> str:
        targets, weights, _ = runs.labels
        spread = np.average((targets - np.average(targets, weights=weights)) ** 2, weights=weights)
        return (
            f"On validation positions its expected score is off by "
            f"{math.sqrt(self._validation_loss({}) or 0):.2%}, and a constant one by "
            f"{math.sqrt(spread):.2%} (root mean square)."
        )


def _measures(log_odds: NDArray[np.float32], results: NDArray[np.int8]) -> Sums:
    leads = np.concatenate([log_odds[results == WIN], -log_odds[results == LOSS]])
    return {
        "positions": len(log_odds),
        "decisive": len(leads),
        "result_accuracy": float(np.count_nonzero(leads > 0)),
        "result_log_loss": float(np.log1p(np.exp(-leads.clip(-50))).sum()),
    }
