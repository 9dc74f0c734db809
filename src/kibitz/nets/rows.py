"""Gathering rows of a table and spreading them back, both quick on a CPU."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F  # noqa: N812

from kibitz import _core
from kibitz.nets.kernels import array, in_core


def sum_rows(table: Tensor, indices: Tensor) -> Tensor:
    """For each row of `indices` [M, K], the sum of those K rows of `table` [N, C]."""
    if _fits_core(table):
        return _SumRows.apply(table, indices.int())  # type: ignore[no-any-return]
    return F.embedding(indices, table).sum(1)


def rows(table: Tensor, indices: Tensor) -> Tensor:
    """`table[indices]`."""
    if _fits_core(table):
        return sum_rows(table, indices.reshape(-1, 1)).view(*indices.shape, -1)
    return F.embedding(indices, table)


def spread_rows(terms: Tensor, indices: Tensor, count: int) -> Tensor:
    """`count` rows, each the sum of the `terms` [M, C] that `indices` [M] sends there."""
    if _fits_core(terms):
        return _SpreadRows.apply(terms, indices.int()[:, None], count)  # type: ignore[no-any-return]
    # ONNX Runtime's threads race on the repeated indices of an `index_add`.
    places = indices.long()[:, None].expand_as(terms)
    return terms.new_zeros(count, terms.shape[1]).scatter_add(0, places, terms)


def _fits_core(table: Tensor) -> bool:
    return in_core(table) and (table.shape[1] == 1 or in_core(table, table.shape[1]))


def _gathered(table: Tensor, indices: Tensor) -> Tensor:
    sums = torch.empty(len(indices), table.shape[1])
    _core.sum_rows(sums.numpy(), array(table), array(indices))
    return sums


def _spread(terms: Tensor, indices: Tensor, count: int) -> Tensor:
    table = torch.zeros(count, terms.shape[1])
    _core.sum_rows_back(table.numpy(), array(terms), array(indices))
    return table


class _SumRows(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, table: Tensor, indices: Tensor) -> Tensor:
        context.indices, context.count = indices, len(table)
        return _gathered(table, indices)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _spread(gradients[0], context.indices, context.count), None


class _SpreadRows(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, terms: Tensor, indices: Tensor, count: int) -> Tensor:
        context.indices = indices
        return _spread(terms, indices, count)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return _gathered(gradients[0], context.indices), None, None
