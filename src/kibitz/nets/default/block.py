"""The trunk's residual block."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from kibitz import _core
from kibitz.nets.convolution import NO_FLOOR, filters, for_filters, turned_round
from kibitz.nets.kernels import array, empty, in_core


class Block(nn.Module):
    """Two convolutions, with the board's channel means fed back between them as a bias.

    There is no normalisation: a block starts as the identity, and Muon bounds every step.
    """

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(channels, channels, 3, padding=1, bias=False)
        self.pooled = nn.Linear(channels, channels)
        self.second = nn.Conv2d(channels, channels, 3, padding=1, bias=False)
        nn.init.kaiming_normal_(self.first.weight)
        nn.init.zeros_(self.second.weight)

    def forward(self, board: Tensor) -> Tensor:
        """[B, channels, rows, columns]"""
        if in_core(board, self.first.in_channels):
            weights = self.first.weight, self.pooled.weight, self.pooled.bias, self.second.weight
            return _InCore.apply(board.permute(0, 2, 3, 1), *weights).permute(0, 3, 1, 2)  # type: ignore[no-any-return]
        active = F.relu(board)
        bias = self.pooled(active.permute(0, 2, 3, 1).mean((1, 2)))
        hidden = self.first(active).add_(bias[:, :, None, None]).relu_()
        return self.second(hidden).add_(board)  # type: ignore[no-any-return]


class _InCore(torch.autograd.Function):
    """The same, with the channels last."""

    @staticmethod
    def forward(
        context: Any, board: Tensor, first: Tensor, pooled: Tensor, bias: Tensor, second: Tensor
    ) -> Tensor:
        boards, hidden, out = array(board), empty(*board.shape), torch.empty(board.shape)
        means = _sums(boards, 0) / board.shape[1] ** 2
        _core.convolve(hidden, boards, 0, filters(first), bias=array(F.linear(means, pooled, bias)))
        _core.convolve(out.numpy(), hidden, 0, filters(second), skip=boards)
        context.save_for_backward(board, torch.from_numpy(hidden), means, first, pooled, second)
        return out

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, ...]:
        board, hidden, means, first, pooled, second = context.saved_tensors
        boards, hidden, for_out = array(board), array(hidden), array(gradients[0])
        for_hidden, for_board = empty(*board.shape), torch.empty(board.shape)
        _core.convolve(for_hidden, for_out, NO_FLOOR, turned_round(second), gate=hidden)
        for_bias = _sums(for_hidden, NO_FLOOR)
        through_means = array(for_bias @ pooled / board.shape[1] ** 2)
        _core.convolve(
            for_board.numpy(), for_hidden, NO_FLOOR, turned_round(first),
            bias=through_means, gate=boards, skip=for_out,
        )  # fmt: skip
        for_first, for_second = for_filters(boards, for_hidden), for_filters(hidden, for_out)
        return for_board, for_first, for_bias.T @ means, for_bias.sum(0), for_second


def _sums(boards: NDArray[np.float32], floor: float) -> Tensor:
    sums = torch.empty(len(boards), boards.shape[3])
    _core.pool(sums.numpy(), boards, floor)
    return sums
