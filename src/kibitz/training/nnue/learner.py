"""One step of the evaluator's training. The core takes each sample through the network and back."""

from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from kibitz._core import Network
from kibitz.nets.nnue import Nnue
from kibitz.training.learner import Learner
from kibitz.training.nnue.targets import Labels
from kibitz.training.nnue.window import Runs
from kibitz.training.ranks import Ranks


def losses(log_odds: Tensor, labels: Labels) -> Tensor:
    """Squared errors of the expected score, so that a game that is won anyway counts for little."""
    errors = torch.sigmoid(log_odds) - torch.from_numpy(labels.targets)
    return torch.from_numpy(labels.weights) * errors.square()


class _Lesson(NamedTuple):
    log_odds: NDArray[np.float32]
    at_rows: Tensor
    at_heads: Tensor


class NnueLearner(Learner):
    network: Nnue

    def quantised(self) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
        rows, heads = self.network.quantised(self.network.rows())
        return rows.numpy(), heads.numpy()

    def find_gradients(
        self, parts: list[Runs], pool: Executor, ranks: Ranks
    ) -> NDArray[np.float32]:
        """Gives what the network says of each sample. Each part has a thread."""
        network, rows = self.network, self.network.rows()
        core = Network(network.game, *map(_flat, network.quantised(rows)))
        total = sum(float(part.labels.weights.sum()) for part in parts)

        def study(part: Runs) -> _Lesson:
            log_odds = part.samples.forward(core, part.numbers)
            found = torch.from_numpy(log_odds).requires_grad_()
            (slopes,) = torch.autograd.grad(losses(found, part.labels).sum() / total, found)
            gradients = torch.zeros(rows.shape), torch.zeros(network.heads.shape)
            part.samples.backward(core, part.numbers, *map(_flat, (slopes, *gradients)))
            return _Lesson(log_odds, *gradients)

        others = [pool.submit(study, part) for part in parts[1:]]
        first, *rest = study(parts[0]), *(each.result() for each in others)
        for lesson in rest:
            first.at_rows.add_(lesson.at_rows)
            first.at_heads.add_(lesson.at_heads)
        ranks.average([first.at_rows, first.at_heads])
        torch.autograd.backward([rows, network.heads], [first.at_rows, first.at_heads])
        return np.concatenate([lesson.log_odds for lesson in (first, *rest)])


def _flat(tensor: Tensor) -> np.ndarray:
    return tensor.numpy().ravel()
