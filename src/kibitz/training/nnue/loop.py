"""The evaluator's training loop."""

import logging
import math
import time
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from kibitz._core import Samples
from kibitz.data.positions import LOSS, NO_RESULT, WIN
from kibitz.data.score_scale import ScoreScale
from kibitz.model.evaluator import Evaluator
from kibitz.model.measures import Network
from kibitz.training.base_loop import BaseLoop, Saved, Sums
from kibitz.training.devices import using_threads
from kibitz.training.nnue.learner import NnueLearner, loss, size_of
from kibitz.training.nnue.targets import Labels, Targets
from kibitz.training.nnue.window import Runs, Window, choice_batches, choices_in, position_batches

log = logging.getLogger(__name__)

_VALIDATION_POSITIONS = 200_000
#: In a batch. Choices then take half as long as the positions.
_POSITIONS_A_CHOICE = 16
#: As a share of the best validation loss. Less than this is within a check's noise.
_CLEARLY_WORSE = 0.03


@dataclass(kw_only=True)
class NnueLoop(BaseLoop):
    learner: NnueLearner
    targets: Targets

    def _steps(self) -> Generator[Sums]:
        state, ranks, seed = self.state, self.ranks, self.options.seed
        positions = position_batches(self.data, self.targets, self.batch_size, seed, state.cursor)
        size = math.ceil(self.batch_size / _POSITIONS_A_CHOICE)
        choices = choice_batches(self.data, size, seed, state.steps)

        def shared(runs: NDArray[Any]) -> list[NDArray[Any]]:
            return np.array_split(runs[ranks.share.number :: ranks.count].copy(), self.parts)

        def next_parts() -> tuple[list[Runs], list[Runs]]:
            (window, runs, state.cursor), drawn = next(positions), next(choices)
            return (
                [window.take(each) for each in shared(runs)],
                [drawn._replace(numbers=each) for each in shared(drawn.numbers)],
            )

        with using_threads(1), ThreadPoolExecutor(self.parts) as pool:
            while True:
                began = time.thread_time()
                parts = list(map(list, zip(*next_parts(), strict=True)))
                state.batch_seconds += time.thread_time() - began
                log_odds = self.learner.find_gradients(parts, pool, ranks)
                results = np.concatenate(
                    [part[0].labels.results for part in parts if part[0].labels]
                )
                # They would keep this window in memory while the next is made.
                parts.clear()
                samples = round(ranks.totals(len(log_odds))[0])
                rate = self.learner.recipe.rate_scale(state.steps, self.spent)
                self.learner.step(rate, samples / self.targets.positions)
                state.samples += samples
                yield _measures(log_odds, results)

    def _network(self) -> Network:
        return self._evaluator(ScoreScale(1)).outputs

    def _evaluator(self, scale: ScoreScale) -> Evaluator:
        return Evaluator(self.data.game.name, *self.learner.quantised(), scale)

    @cached_property
    def _validation(self) -> list[Runs]:
        """Its positions and its choices, where it has any."""
        if not (tables := self.data.validation(_VALIDATION_POSITIONS)):
            return []
        window, few = Window(tables, self.targets), self.data.validation()
        found = [window.take(np.arange(window.runs)), choices_in(self.data, few, 0)]
        return [runs for runs in found if size_of(runs)]

    def _judged(self) -> list[tuple[NDArray[np.float32], Runs]]:
        network = self._evaluator(ScoreScale(1)).network
        return [(runs.samples.forward(network, runs.numbers), runs) for runs in self._validation]

    def _validation_loss(self, validation: Sums) -> float | None:
        losses = [
            float(loss(torch.from_numpy(log_odds), runs.labels)) / size_of(runs)
            for log_odds, runs in self._judged()
        ]
        return sum(losses) if losses else None

    def _is_clearly_worse(self, loss: float, best: float) -> bool:
        return loss > best * (1 + _CLEARLY_WORSE)

    def saved(self) -> Saved:
        scale = ScoreScale(1)
        for log_odds, (_, _, labels) in self._judged():
            log.info(_described(log_odds, labels))
            if labels:
                known = labels.results != NO_RESULT
                scale = ScoreScale.fitted(log_odds[known], labels.results[known].astype(int), 1)
        evaluator = self._evaluator(scale)
        return Saved(evaluator.to_bytes(), b"", "int16", evaluator.rows.size + evaluator.heads.size)


def _described(log_odds: NDArray[np.float32], labels: Labels | None) -> str:
    if not labels:
        runs = log_odds.reshape(-1, Samples.RUN)
        return (
            f"Of {Samples.RUN} quiet moves it likes the one played best "
            f"{np.mean(runs[:, 0] < runs[:, 1:].min(1)):.1%} of the time; "
            f"chance is {1 / Samples.RUN:.1%}."
        )
    guesses = (1 + np.tanh(log_odds / 2)) / 2, np.average(labels.targets, weights=labels.weights)
    own, constant = (
        math.sqrt(np.average((each - labels.targets) ** 2, weights=labels.weights))
        for each in guesses
    )
    return (
        f"On validation positions its expected score is off by {own:.2%}, and a constant one by "
        f"{constant:.2%} (root mean square)."
    )


def _measures(log_odds: NDArray[np.float32], results: NDArray[np.int8]) -> Sums:
    leads = np.concatenate([log_odds[results == WIN], -log_odds[results == LOSS]])
    return {
        "positions": len(log_odds),
        "decisive": len(leads),
        "result_accuracy": float(np.count_nonzero(leads > 0)),
        "result_log_loss": float(np.log1p(np.exp(-leads.clip(-50))).sum()),
    }
