"""The evaluator: an NNUE that scores positions for alpha-beta search.

Each side's view of a position is a few sparse inputs. Their rows are summed, clipped, squared and
weighted. `forward` is the definition. The core computes the same in int16, in search and in
training on a CPU. Training on a GPU rounds the weights likewise, so a network is always trained
with the rounding that it plays with.
"""

from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from kibitz._core import Network, Samples, sparse_layout
from kibitz.nets.rows import RowSum

_INITIAL_STD = 0.03
#: Units start inside the clipping range, where they have a gradient.
_INITIAL_BIAS = 0.3
_MAX_WEIGHT = (2**15 - 1) / Network.ONE
#: These bits of an entry number its input. The sign bit says that the input is removed.
_INPUT_BITS = 2**15 - 1


class Nnue(nn.Module):
    """The evaluator's weights in floating point, in the factorised form that is trained."""

    #: On a CPU, it trains faster with the fp32 kernels than in bf16.
    prefers_cpu_kernels = True
    #: [inputs, channels] The rows that training began with. Unused rows decay back to these.
    start: Tensor
    #: [inputs, K] The rows of `shared` that each input adds, padded with the index after the last.
    factors: Tensor

    def __init__(self, game: str, channels: int = 128) -> None:
        super().__init__()
        self.game = game
        layout: dict[str, Any] = sparse_layout(game)
        factors, inputs = layout["factors"], len(layout["factors"])
        groups, max_factors = 1 + max(chain([0], *factors)), max(1, *map(len, factors))
        padded = [each + [groups] * (max_factors - len(each)) for each in factors]
        self.register_buffer("factors", torch.tensor(padded, dtype=torch.int32))
        self.register_buffer("start", torch.zeros(inputs, channels))
        self.own = nn.Parameter(torch.zeros(inputs, channels))
        #: The part that the inputs of a group have in common. Saving adds it into their rows.
        self.shared = nn.Parameter(torch.zeros(groups, channels))
        self.sum_rows = RowSum()
        #: [buckets, mover then opponent, channels]
        self.heads = nn.Parameter(_INITIAL_STD * torch.randn(layout["buckets"], 2, channels))
        with torch.no_grad():
            self.shared[:, 1:].normal_(0, _INITIAL_STD)
            self.start[0, 1:] = _INITIAL_BIAS
            self.start[:, 0] = torch.from_numpy(layout["worths"])

    def tables(self) -> list[Tensor]:
        """Return the embeddings, whose weights decay faster than the rest."""
        return [self.own, self.shared]

    def start_from(self, rows: Tensor, heads: Tensor) -> None:
        """Start from a trained network's int16 weights, in the form that `quantised` returns.

        That network may be narrower. The other units then keep their random rows, and count for
        nothing until training gives them a weight in the heads.
        """
        channels = rows.shape[1]
        with torch.no_grad():
            self.start[:, :channels] = rows / Network.ONE
            self.heads.zero_()[..., :channels] = heads / Network.HEAD_ONE
            self.shared[:, :channels] = 0

    def rows(self) -> Tensor:
        """Return the whole row of each input, [inputs, channels]."""
        shared: Tensor = self.sum_rows(F.pad(self.shared, (0, 0, 0, 1)), self.factors)
        return self.start + self.own + shared

    def quantised(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """Return `rows` and the heads in int16, as the core takes them. The heads are clamped."""
        with torch.no_grad():
            self.heads.clamp_(-1, 1)
            return (
                rows.clamp(-_MAX_WEIGHT, _MAX_WEIGHT).mul_(Network.ONE).round_().short(),
                (self.heads * Network.HEAD_ONE).round_().short(),
            )

    def forward(self, active: Tensor, view_ends: Tensor, buckets: Tensor) -> Tensor:
        """Return the log-odds of the mover's expected score in each position."""
        starts = F.pad(view_ends[:-1], (1, 0))
        sums = F.embedding_bag(active.long(), self.rows(), starts, mode="sum")
        return _log_odds(sums, self.heads, torch.arange(0, len(sums), 2), buckets)

    def rounded(self) -> "RoundedNnue":
        """Return the weights as the core plays with them. Gradients pass through the rounding."""
        exact = self.rows(), self.heads
        whole, ones = self.quantised(exact[0].detach()), (Network.ONE, Network.HEAD_ONE)
        rows, heads = (
            x + (n / one - x).detach() for x, n, one in zip(exact, whole, ones, strict=True)
        )
        return RoundedNnue(rows, heads)


class RoundedNnue(NamedTuple):
    """The evaluator's weights, rounded but still in floating point, for training on a GPU."""

    rows: Tensor
    heads: Tensor

    def log_odds(self, runs: "FlatRuns") -> Tensor:
        """Return the mover's log-odds in each sample of the runs."""
        return _log_odds(runs.sums(self.rows), self.heads, runs.movers, runs.buckets)


class FlatRuns(NamedTuple):
    """Runs of training positions on a device. `Samples.flat` describes the tensors."""

    entries: Tensor
    starts: Tensor
    movers: Tensor
    buckets: Tensor

    @classmethod
    def of(cls, samples: Samples, numbers: NDArray[np.uintp], device: torch.device) -> Self:
        arrays = samples.flat(numbers)
        return cls(**{name: torch.from_numpy(each).to(device) for name, each in arrays.items()})

    def sums(self, table: Tensor) -> Tensor:
        """Return the sum of the `table`'s rows for the inputs of each view of each position."""
        inputs, signs = (self.entries & _INPUT_BITS).int(), (self.entries >> 15 | 1).to(table.dtype)
        changes = F.embedding_bag(inputs, table, self.starts, mode="sum", per_sample_weights=signs)
        return changes.view(-1, Samples.RUN, 2, table.shape[1]).cumsum(1).flatten(0, 2)


def _log_odds(sums: Tensor, heads: Tensor, movers: Tensor, buckets: Tensor) -> Tensor:
    """Return each position's log-odds, given the accumulators of all the views, [views, channels].

    A position's two views are neighbours, and `movers` has the index of each mover's view.
    """
    terms = F.linear(sums.clamp(0, 1).square(), heads.flatten(0, 1))
    own, other = (
        terms.flatten().index_select(0, (movers ^ side) * terms.shape[1] + 2 * buckets + side)
        for side in range(2)
    )
    # The first unit also goes straight through, so material counts where the others saturate.
    return sums[:, 0].index_select(0, movers) + own + other
