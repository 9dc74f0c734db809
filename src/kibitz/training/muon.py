"""Muon: momentum whose update to each weight matrix is made orthogonal (Jordan et al., 2024).

PyTorch's own takes no convolutions and computes in bf16, which most CPUs only emulate.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from kibitz import _core
from kibitz.nets.kernels import array, in_core


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[Any], lr: float, momentum: float = 0.95) -> None:
        super().__init__(weights, {"lr": lr, "momentum": momentum, "weight_decay": 0})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is not None:
                    update = _orthogonal(self._direction(weight, group["momentum"]).flatten(1))
                    weight.mul_(1 - group["lr"] * group["weight_decay"])
                    weight.add_(update.reshape(weight.shape), alpha=-group["lr"])

    def _direction(self, weight: Tensor, momentum: float) -> Tensor:
        assert weight.grad is not None
        state = self.state[weight]
        if not state:
            state["velocity"] = torch.zeros_like(weight)
        return weight.grad.add(state["velocity"].mul_(momentum).add_(weight.grad), alpha=momentum)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps bring every singular value near to 1."""
    if len(matrix) < matrix.shape[1]:
        return _orthogonal(matrix.T).T
    if in_core(matrix, matrix.shape[1]):
        out = torch.empty(matrix.shape)
        _core.orthogonalise(out.numpy(), array(matrix))
        return out
    matrix = matrix / (torch.linalg.matrix_norm(matrix) + 1e-12)
    # Each step is a polynomial of the Gram matrix, so the tall matrix is needed only twice.
    gram = matrix.T @ matrix
    product = torch.eye(len(gram), dtype=gram.dtype, device=gram.device)
    for _ in range(5):
        step = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        step.diagonal().add_(3.4445)
        gram, product = step @ gram @ step, product @ step
    return matrix @ product
