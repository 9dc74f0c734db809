"""When the core stands in for PyTorch's operations, and the linear layer that it runs."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from kibitz import _core

_LANES = 8
#: With fewer, the call would cost more than it saves.
_FEWEST_ROWS = 64


def in_core(tensor: Tensor, *widths: int) -> bool:
    """Whether the core can take `tensor` through a layer that has rows of those `widths`."""
    is_plain = tensor.is_cpu and tensor.dtype == torch.float32 and not torch.compiler.is_compiling()
    return is_plain and _core.has_layers() and not any(width % _LANES for width in widths)


def array(tensor: Tensor) -> NDArray[Any]:
    """It shares the tensor's memory, if that is in order."""
    return tensor.detach().contiguous().numpy()


def empty(*shape: int) -> NDArray[np.float32]:
    """PyTorch's memory begins on a cache line, and NumPy's need not."""
    return torch.empty(shape).numpy()


def product(
    left: Tensor, right: Tensor, bias: Tensor | None = None, transposed: bool = False
) -> Tensor:
    """`left @ right + bias`, or `left.T @ right` over all their axes but the last."""
    out = torch.empty(*(left.shape[-1:] if transposed else left.shape[:-1]), right.shape[-1])
    start = None if bias is None else array(bias)
    _core.multiply(out.numpy(), array(left), array(right), start, transposed)
    return out


class Linear(nn.Linear):
    def forward(self, rows: Tensor) -> Tensor:
        if in_core(rows, *self.weight.shape) and rows.numel() >= _FEWEST_ROWS * self.in_features:
            return _Linear.apply(rows, self.weight, self.bias)  # type: ignore[no-any-return]
        return super().forward(rows)


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        context.save_for_backward(rows := rows.contiguous(), weight)
        return product(rows, weight.T, bias)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (rows, weight), gradient = context.saved_tensors, gradients[0].contiguous()
        needed = context.needs_input_grad
        return (
            product(gradient, weight) if needed[0] else None,
            product(gradient, rows, transposed=True) if needed[1] else None,
            gradient.flatten(0, -2).sum(0) if needed[2] else None,
        )
