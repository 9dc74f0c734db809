"""The 3 x 3 convolution that the core runs, by Winograd's method."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from kibitz import _core
from kibitz.nets.kernels import array, in_core

NO_FLOOR = -np.inf


class Convolution(nn.Conv2d):
    """Of square boards that come from a ReLU: the core takes what is negative as zero."""

    def __init__(self, channels: int, bias: bool = True) -> None:
        super().__init__(channels, channels, 3, padding=1, bias=bias)

    def forward(self, board: Tensor) -> Tensor:
        if not in_core(board, self.in_channels):
            return super().forward(board)
        out: Tensor = _InCore.apply(board.permute(0, 2, 3, 1), self.weight)
        return (out if self.bias is None else out + self.bias).permute(0, 3, 1, 2)


class _InCore(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, board: Tensor, weight: Tensor) -> Tensor:
        context.save_for_backward(board, weight)
        out = torch.empty(board.shape)
        _core.convolve(out.numpy(), array(board), 0, filters(weight))
        return out

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor]:
        (board, weight), for_out = context.saved_tensors, array(gradients[0])
        for_board = torch.empty(board.shape)
        _core.convolve(for_board.numpy(), for_out, NO_FLOOR, turned_round(weight))
        return for_board, for_filters(array(board), for_out)


def filters(weight: Tensor) -> NDArray[np.float32]:
    return array(weight.permute(2, 3, 1, 0))


def turned_round(weight: Tensor) -> NDArray[np.float32]:
    return array(weight.flip(2, 3).permute(2, 3, 0, 1))


def for_filters(boards: NDArray[np.float32], gradient: NDArray[np.float32]) -> Tensor:
    out = torch.empty(3, 3, boards.shape[3], boards.shape[3])
    _core.filter_gradient(out.numpy(), boards, gradient)
    return out.permute(3, 2, 0, 1)
