"""Muon: momentum whose update to each weight matrix is made orthogonal (Jordan et al., 2024).

PyTorch's own takes no convolutions and computes in bf16, which most CPUs only emulate.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[Any], lr: float, momentum: float = 0.95) -> None:
        super().__init__(weights, {"lr": lr, "momentum": momentum, "weight_decay": 0})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            # Matrices of one shape go together: alone they are too small to be quick.
            by_shape: dict[torch.Size, list[Tensor]] = defaultdict(list)
            for weight in group["params"]:
                if weight.grad is not None:
                    by_shape[weight.shape].append(weight)
            for weights in by_shape.values():
                directions = torch.stack(
                    [self._direction(weight, group["momentum"]) for weight in weights]
                )
                for weight, update in zip(weights, _orthogonal(directions.flatten(2)), strict=True):
                    weight.mul_(1 - group["lr"] * group["weight_decay"])
                    weight.add_(update.view(weight.shape), alpha=-group["lr"])

    def _direction(self, weight: Tensor, momentum: float) -> Tensor:
        assert weight.grad is not None
        state = self.state[weight]
        if not state:
            state["velocity"] = torch.zeros_like(weight)
        return weight.grad.add(state["velocity"].mul_(momentum).add_(weight.grad), alpha=momentum)


def _orthogonal(matrices: Tensor) -> Tensor:
    """Five Newton-Schulz steps bring every singular value of each matrix near to 1."""
    is_tall = matrices.shape[1] > matrices.shape[2]
    x = matrices.mT if is_tall else matrices
    x = x / (torch.linalg.matrix_norm(x, keepdim=True) + 1e-12)
    # Each step is a polynomial of the Gram matrix, so the wide matrix is needed only twice.
    gram, product = x @ x.mT, torch.eye(x.shape[1], device=x.device)
    for _ in range(5):
        step = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        step.diagonal(0, 1, 2).add_(3.4445)
        gram, product = step @ gram @ step, step @ product
    orthogonal = torch.bmm(product, x)
    return orthogonal.mT.contiguous() if is_tall else orthogonal
