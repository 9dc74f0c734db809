"""Gathering rows of a table, with a backward pass that is quick on a CPU."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F  # noqa: N812

from kibitz._core import add_rows


def sum_rows(table: Tensor, indices: Tensor) -> Tensor:
    """For each row of `indices` [M, K], the sum of those K rows of `table` [N, C]."""
    if table.device.type == "cpu" and not torch.compiler.is_exporting():
        return _SumRows.apply(table.float(), indices.int())  # type: ignore[no-any-return]
    return F.embedding(indices, table).sum(1)


def rows(table: Tensor, indices: Tensor) -> Tensor:
    """`table[indices]`."""
    if table.device.type == "cpu" and not torch.compiler.is_exporting():
        return sum_rows(table, indices.reshape(-1, 1)).view(*indices.shape, -1)
    return F.embedding(indices, table)


class _SumRows(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, table: Tensor, indices: Tensor) -> Tensor:
        context.indices, context.shape = indices.numpy().ravel(), table.shape
        if table.shape[1] == 1:
            return table.view(-1).index_select(0, indices.view(-1)).view_as(indices).sum(1, True)
        return F.embedding_bag(indices, table.detach(), mode="sum")

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        table = torch.zeros(context.shape)
        add_rows(
            table.numpy().ravel(), table.shape[1], context.indices, gradients[0].numpy().ravel()
        )
        return table, None
