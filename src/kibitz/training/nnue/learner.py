"""Finds the gradients of one step of the evaluator's training: in the core, or on a GPU."""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import NamedTuple, cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from kibitz._core import Network
from kibitz.nets.nnue import FlatRuns, Nnue
from kibitz.training import devices
from kibitz.training.nnue.choices import MoveChoices
from kibitz.training.nnue.window import Runs
from kibitz.training.ranks import Ranks
from kibitz.training.step.learner import Learner

#: A thread's share of a batch: its scored positions and its choices.
Part = tuple[Runs, MoveChoices]


class _Backward(NamedTuple):
    log_odds: NDArray[np.float32]
    at_rows: Tensor
    at_heads: Tensor


class NnueLearner(Learner):
    """A learner whose gradients come from the core's int16 network."""

    network: Nnue

    def _rows(self) -> Tensor:
        return cast(Nnue, self.runner.fast).rows()

    def quantised(self) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
        """Return the rows and the heads in int16."""
        rows, heads = self.network.quantised(self._rows())
        return rows.cpu().numpy(), heads.cpu().numpy()

    def find_gradients(
        self, parts: list[Part], pool: Executor, ranks: Ranks
    ) -> NDArray[np.float32]:
        """Set the weights' gradients, and return the network's log-odds for the parts' positions.

        Each part of the batch runs on a thread of its own.
        """
        network, rows = self.network, self._rows()
        flat_rows, flat_heads = map(_flat, network.quantised(rows))
        core = Network(network.game, flat_rows, flat_heads)
        counts = np.sum([[each.size for each in part] for part in parts], 0).clip(1).tolist()

        def backward(part: Sequence[Runs | MoveChoices]) -> _Backward:
            gradients = torch.zeros(rows.shape), torch.zeros(network.heads.shape)
            answers = [runs.samples.forward(core, runs.numbers) for runs in part]
            for runs, log_odds, count in zip(part, answers, counts, strict=True):
                found = torch.from_numpy(log_odds).requires_grad_()
                (slopes,) = torch.autograd.grad(runs.loss(found) / count, found)
                runs.samples.backward(core, runs.numbers, *map(_flat, (slopes, *gradients)))
            return _Backward(answers[0], *gradients)

        others = [pool.submit(backward, part) for part in parts[1:]]
        first, *rest = backward(parts[0]), *(each.result() for each in others)
        for result in rest:
            first.at_rows.add_(result.at_rows)
            first.at_heads.add_(result.at_heads)
        ranks.average([first.at_rows, first.at_heads])
        network.zero_grad()
        torch.autograd.backward([rows, network.heads], [first.at_rows, first.at_heads])
        return np.concatenate([result.log_odds for result in (first, *rest)])


class GpuNnueLearner(NnueLearner):
    """A learner whose gradients come from PyTorch, on its device."""

    def _rows(self) -> Tensor:
        return self.network.rows()

    def find_gradients(
        self, parts: list[Part], pool: Executor, ranks: Ranks
    ) -> NDArray[np.float32]:
        """Do as the CPU's learner does, for a batch that is in one part."""
        part: Sequence[Runs | MoveChoices] = parts[0]
        network = self.network.rounded()
        answers = [
            network.log_odds(FlatRuns.of(runs.samples, runs.numbers, self.device)) for runs in part
        ]
        losses = [runs.loss(x) / max(runs.size, 1) for runs, x in zip(part, answers, strict=True)]
        self.network.zero_grad()
        torch.autograd.backward(torch.stack(losses).sum())
        self.average_gradients(ranks)
        return answers[0].detach().cpu().numpy()


def learner_for(device: torch.device) -> type[NnueLearner]:
    return GpuNnueLearner if devices.is_accelerator(device) else NnueLearner


def _flat(tensor: Tensor) -> np.ndarray:
    return tensor.numpy().ravel()
