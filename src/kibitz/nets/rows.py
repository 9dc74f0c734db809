"""Gathering rows of a table, with a backward pass that is quick on a CPU.

The policy head gathers hundreds of thousands of short rows in each step. PyTorch adds their
gradients back one at a time; sorting the indices turns that into a second gather.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F  # noqa: N812


def sum_rows(table: Tensor, indices: Tensor) -> Tensor:
    """For each row of `indices` [M, K], the sum of those K rows of `table` [N, C]."""
    is_training_on_cpu = table.device.type == "cpu" and not torch.compiler.is_exporting()
    if is_training_on_cpu and len(table) <= 1 << 16:
        return _SumRows.apply(table.float(), indices)  # type: ignore[no-any-return]
    return F.embedding(indices, table).sum(1)


class _SumRows(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, table: Tensor, indices: Tensor) -> Tensor:
        context.indices, context.rows = indices.numpy(), len(table)
        return F.embedding_bag(indices, table, mode="sum")

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        flat = context.indices.ravel()
        # NumPy sorts 16-bit numbers by radix, in linear time.
        users = np.argsort(flat.astype(np.uint16), kind="stable") // context.indices.shape[1]
        counts = np.bincount(flat, minlength=context.rows)
        starts = torch.from_numpy(np.cumsum(counts) - counts)
        gradient = gradients[0].contiguous()
        return F.embedding_bag(torch.from_numpy(users), gradient, starts, mode="sum"), None
