"""Times each CPU kernel against the plain PyTorch that it replaces, on one thread.

uv run benchmarks/kernels.py

A kernel is worth its code only if it is at least 1.3 times as fast. Times include the gradient.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

import kibitz
from kibitz.nets.default.block import Block
from kibitz.nets.rows import RowSum
from kibitz.training.devices import keep_freed_memory
from kibitz.training.kernels import with_kernels
from kibitz.training.kernels.cpu import orthogonal
from kibitz.training.optim.muon import orthogonalised

POSITIONS = 128
TURNS = 10


def compare(name: str, plain: Callable[[], object], fast: Callable[[], object]) -> None:
    """Print the ratio of the two functions' best times, taken in turns."""
    best = [float("inf")] * 2
    for _ in range(TURNS):
        for number, function in enumerate((plain, fast)):
            began = time.thread_time()
            function()
            best[number] = min(best[number], time.thread_time() - began)
    print(f"{name:40} {1000 * best[1]:6.2f} ms, {best[0] / best[1]:4.1f} times as fast", flush=True)


def compare_modules(name: str, module: nn.Module, *inputs: Any, plain: Any = None) -> None:
    sources = [*module.parameters(), *(x for x in inputs if getattr(x, "requires_grad", False))]

    def both_ways(function: Callable[..., Tensor]) -> None:
        output = function(*inputs)
        torch.autograd.grad(output, sources, output.detach())

    fast = with_kernels(module.to(memory_format=torch.channels_last), is_accelerator=False)
    compare(name, partial(both_ways, plain or module), partial(both_ways, fast))


def numbers(*shape: int) -> Tensor:
    return torch.randn(shape, requires_grad=True)


def main() -> None:
    torch.set_num_threads(1)
    keep_freed_memory()
    for size, channels in ((8, 64), (9, 48), (15, 24)):
        board = numbers(POSITIONS, size, size, channels).permute(0, 3, 1, 2)
        compare_modules(f"Block, {size}x{size}, {channels} channels", Block(channels), board)
    board = numbers(32, 9, 9, 192).permute(0, 3, 1, 2)
    compare_modules("Convolution, 9x9, 192 channels", nn.Conv2d(192, 192, 3, padding=1), board)
    for rows, width in ((8192, 64), (4000, 32)):
        compare_modules(f"Linear, {rows} x {width}", nn.Linear(width, width), numbers(rows, width))

    inputs = next(kibitz.batches("demo:shogi", batch_size=POSITIONS)).inputs
    facts = torch.from_numpy(inputs.facts)
    table = numbers(int(facts.max()) + 1, 48)

    def in_bags(table: Tensor, facts: Tensor) -> Tensor:
        return F.embedding_bag(facts, table, mode="sum")

    compare_modules("Sums of facts, against embedding_bag", RowSum(), table, facts, plain=in_bags)
    matrices = torch.randn(12, 64, 576)
    functions = (partial(each, matrices) for each in (orthogonalised, orthogonal.orthogonalised))
    compare("Muon's orthogonalising, 12 x 64 x 576", *functions)


if __name__ == "__main__":
    main()
