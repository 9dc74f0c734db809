"""The threads of a training run.

The default network's operations are too small to share out one by one, and making its batches is
a third of the work. So each thread makes a part of the batch, and takes it through the network.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise

import torch

from kibitz.data.draw import Cursor, Draw
from kibitz.data.positions import Batch
from kibitz.inputs import Encoding
from kibitz.training.devices import keep_freed_memory, using_threads
from kibitz.training.learner import Backward

#: With more or smaller parts, the threads would queue for the interpreter.
_MOST_PARTS, _SMALLEST_PART = 4, 64


def parts_for(batch_size: int) -> int:
    return max(min(torch.get_num_threads(), _MOST_PARTS, batch_size // _SMALLEST_PART), 1)


class Workers:
    def __init__(self, pool: ThreadPoolExecutor, parts: int) -> None:
        self._pool, self._parts = pool, parts

    def batches(
        self, draws: Iterator[tuple[Draw, Cursor]], encoding: Encoding
    ) -> Iterator[tuple[list[Batch], Cursor, float]]:
        """Each batch in parts, made while the one before it trains, and the CPU time it took."""

        def make(draw: Draw) -> tuple[Batch, float]:
            began = time.thread_time()
            return draw.batch_to_learn(encoding), time.thread_time() - began

        def begin() -> tuple[list[Future[tuple[Batch, float]]], Cursor] | None:
            if not (drawn := next(draws, None)):
                return None
            draw, cursor = drawn
            ends = {len(draw.indices) * part // self._parts for part in range(self._parts + 1)}
            parts = (draw.part(slice(*each)) for each in pairwise(sorted(ends)))
            return [self._pool.submit(make, part) for part in parts], cursor

        coming = begin()
        while coming:
            made, cursor = [each.result() for each in coming[0]], coming[1]
            coming = begin()
            yield [batch for batch, _ in made], cursor, sum(seconds for _, seconds in made)

    def backward(self, learn: Callable[[Batch], Backward], parts: list[Batch]) -> list[Backward]:
        others = [self._pool.submit(learn, part) for part in parts[1:]]
        return [learn(parts[0]), *(each.result() for each in others)]


@contextmanager
def workers_for(parts: int) -> Iterator[Workers]:
    keep_freed_memory()
    with using_threads(torch.get_num_threads() // parts), ThreadPoolExecutor(parts) as pool:
        yield Workers(pool, parts)
