"""One step of the evaluator's training. The core takes each sample through the network and back."""

from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from kibitz._core import Network, Samples
from kibitz.nets.nnue import Nnue
from kibitz.training.learner import Learner
from kibitz.training.nnue.targets import Labels
from kibitz.training.nnue.window import Runs
from kibitz.training.ranks import Ranks

#: Of a choice's cross-entropy, against 1 for a scored position's squared error.
CHOICE_WEIGHT = 0.005
#: A move is taken to be e times as likely as another for so much more log-odds.
CHOICE_SOFTNESS = 1 / 8


def loss(log_odds: Tensor, labels: Labels | None) -> Tensor:
    """Summed over the samples.

    A position's is its squared error in expected score, so a game that is won anyway counts for
    little. A choice asks that the move played leave the opponent worse off than the others would.
    Records have millions of those, and they teach what few scores cannot: where pieces belong.
    """
    if labels is None:
        logits = log_odds.view(-1, Samples.RUN) / -CHOICE_SOFTNESS
        return -CHOICE_WEIGHT * logits.log_softmax(1)[:, 0].sum()
    errors = torch.sigmoid(log_odds) - torch.from_numpy(labels.targets)
    return torch.from_numpy(labels.weights) @ errors.square()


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
        self, parts: list[list[Runs]], pool: Executor, ranks: Ranks
    ) -> NDArray[np.float32]:
        """Each part has a thread, and its positions first. Gives what the network says of those."""
        network, rows = self.network, self.network.rows()
        flat_rows, flat_heads = map(_flat, network.quantised(rows))
        core = Network(network.game, flat_rows, flat_heads)
        counts = np.sum([list(map(size_of, part)) for part in parts], 0).clip(1).tolist()

        def study(part: list[Runs]) -> _Lesson:
            gradients = torch.zeros(rows.shape), torch.zeros(network.heads.shape)
            answers = [runs.samples.forward(core, runs.numbers) for runs in part]
            for runs, log_odds, count in zip(part, answers, counts, strict=True):
                found = torch.from_numpy(log_odds).requires_grad_()
                (slopes,) = torch.autograd.grad(loss(found, runs.labels) / count, found)
                runs.samples.backward(core, runs.numbers, *map(_flat, (slopes, *gradients)))
            return _Lesson(answers[0], *gradients)

        others = [pool.submit(study, part) for part in parts[1:]]
        first, *rest = study(parts[0]), *(each.result() for each in others)
        for lesson in rest:
            first.at_rows.add_(lesson.at_rows)
            first.at_heads.add_(lesson.at_heads)
        ranks.average([first.at_rows, first.at_heads])
        torch.autograd.backward([rows, network.heads], [first.at_rows, first.at_heads])
        return np.concatenate([lesson.log_odds for lesson in (first, *rest)])


def size_of(runs: Runs) -> int:
    """In positions, or in choices."""
    return len(runs.numbers if runs.labels is None else runs.labels.targets)


def _flat(tensor: Tensor) -> np.ndarray:
    return tensor.numpy().ravel()
