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

from kibitz.data.score_scale import ScoreScale
from kibitz.games.results import LOSS, WIN
from kibitz.model.evaluator import Evaluator
from kibitz.model.measures import Network
from kibitz.training.base_loop import BaseLoop, Saved, Sums
from kibitz.training.devices import using_threads
from kibitz.training.nnue.choices import MoveChoices, choice_batches, choices_in
from kibitz.training.nnue.learner import NnueLearner, Part
from kibitz.training.nnue.targets import NnueTargets
from kibitz.training.nnue.window import Runs, Window, position_batches

log = logging.getLogger(__name__)

_VALIDATION_POSITIONS = 200_000
#: A batch has one choice for this many positions. A choice takes as long as eight positions, and
#: one with a teacher's advice is worth more of that time.
_POSITIONS_PER_CHOICE = 16
_POSITIONS_PER_ADVISED_CHOICE = 5
#: A validation loss must exceed the best by this share to count as worse, and not as noise.
_CLEARLY_WORSE = 0.03


@dataclass(kw_only=True)
class NnueLoop(BaseLoop):
    """Trains the evaluator on scored positions and on choices among moves."""

    learner: NnueLearner
    targets: NnueTargets

    @property
    def play_mode(self) -> str:
        return "alphabeta"

    def _rounds(self) -> Generator[Sums]:
        state, ranks, seed = self.state, self.ranks, self.options.seed
        positions = position_batches(self.data, self.targets, self.batch_size, seed, state.cursor)
        teaching = self.data.teaching
        is_advised = teaching.advised and teaching.labelled_games > teaching.self_play_games
        ratio = _POSITIONS_PER_ADVISED_CHOICE if is_advised else _POSITIONS_PER_CHOICE
        size = math.ceil(self.batch_size / ratio)
        choices = choice_batches(self.data, size, seed, state.steps)

        def shared(runs: NDArray[Any]) -> list[NDArray[Any]]:
            return np.array_split(runs[ranks.share.number :: ranks.count].copy(), self.parts)

        def next_parts() -> list[Part]:
            (window, runs, state.cursor), drawn = next(positions), next(choices)
            places = shared(np.arange(drawn.size))
            return list(zip(map(window.take, shared(runs)), map(drawn.take, places), strict=True))

        with using_threads(1), ThreadPoolExecutor(self.parts) as pool:
            while True:
                began = time.thread_time()
                parts = next_parts()
                state.batch_seconds += time.thread_time() - began
                log_odds = self.learner.find_gradients(parts, pool, ranks)
                results = np.concatenate([runs.labels.results for runs, _ in parts])
                # The parts would keep this window in memory while the next one is loaded.
                parts.clear()
                samples = round(ranks.totals(len(log_odds))[0])
                rate = self.learner.recipe.rate_scale(state.steps, self.spent)
                self.learner.optimisers.set_rates(rate, samples / self.targets.positions)
                self.learner.optimisers.step()
                state.steps, state.samples = state.steps + 1, state.samples + samples
                yield _measures(log_odds, results)

    def _network(self) -> Network:
        return self._evaluator(ScoreScale(1)).outputs

    def _evaluator(self, scale: ScoreScale) -> Evaluator:
        return Evaluator(self.data.game.name, *self.learner.quantised(), scale)

    @cached_property
    def _validation(self) -> list[Runs | MoveChoices]:
        """Return the validation positions and choices, leaving out either if there are none."""
        if not (tables := self.data.validation(_VALIDATION_POSITIONS)):
            return []
        window, few = Window.of(tables, self.targets), self.data.validation()
        found: Part = window.take(np.arange(window.runs)), choices_in(self.data, few, 0)
        return [runs for runs in found if runs.size]

    def _judged(self) -> list[tuple[NDArray[np.float32], Runs | MoveChoices]]:
        """Return each part of the validation set with the network's log-odds for it."""
        network = self._evaluator(ScoreScale(1)).network
        return [(runs.samples.forward(network, runs.numbers), runs) for runs in self._validation]

    def _validation_loss(self, validation: Sums) -> float | None:
        losses = [
            float(runs.loss(torch.from_numpy(log_odds))) / runs.size
            for log_odds, runs in self._judged()
        ]
        return sum(losses) if losses else None

    def _is_clearly_worse(self, loss: float, best: float) -> bool:
        return loss > best * (1 + _CLEARLY_WORSE)

    def saved(self) -> Saved:
        scale = ScoreScale(1)
        for log_odds, runs in self._judged():
            log.info(runs.described(log_odds))
            if isinstance(runs, Runs):
                scale = runs.fitted_scale(log_odds)
        evaluator = self._evaluator(scale)
        return Saved(evaluator.to_bytes(), b"", "int16", evaluator.rows.size + evaluator.heads.size)


def _measures(log_odds: NDArray[np.float32], results: NDArray[np.int8]) -> Sums:
    """Return a batch's sums of the measures of results, for the progress line and the curves."""
    for_winners = np.concatenate([log_odds[results == WIN], -log_odds[results == LOSS]])
    return {
        "positions": len(log_odds),
        "decisive": len(for_winners),
        "result_accuracy": float(np.count_nonzero(for_winners > 0)),
        "result_log_loss": float(np.log1p(np.exp(-for_winners.clip(-50))).sum()),
    }
