"""Shares jobs among workers. One that is lost costs only the games that it had not finished."""

import logging
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from kibitz.errors import KibitzError
from kibitz.records.record import Record
from kibitz.selfplay.teacher import TeacherPlan
from kibitz.selfplay.worker import Job, Worker
from kibitz.words import counted

log = logging.getLogger(__name__)

#: In a row, for each worker, with no game finished between.
_MOST_LOSSES = 3

Ended = dict[int, Record]


@dataclass(eq=False)
class _Seat:
    worker: Any
    jobs: dict[int, Job] = field(default_factory=dict)


class WorkerPool(ABC):
    size: int
    #: What the loss of a worker raises.
    losses: tuple[type[BaseException], ...] = ()

    @abstractmethod
    def hire(self, plan: TeacherPlan, seed: int) -> Any: ...

    @abstractmethod
    def advance(self, worker: Any, jobs: list[Job]) -> Future[Ended]: ...

    @abstractmethod
    def dismiss(self, worker: Any) -> None: ...

    def answer(self, future: Future[Ended]) -> Ended:
        return future.result()

    def done(
        self, plan: TeacherPlan, jobs: Iterator[Job], seed: int
    ) -> Generator[tuple[int, Record]]:
        """Each job's number and game, once, as it ends."""
        seats = [_Seat(self.hire(plan, seed)) for _ in range(self.size)]
        # A worker gets jobs only once it has answered, since a cluster may have no room for it.
        busy = {self.advance(seat.worker, []): seat for seat in seats}
        again, idle, losses, is_drained = deque[Job](), list[_Seat](), 0, False
        try:
            while not is_drained or again or any(seat.jobs for seat in seats):
                for future in wait(busy, return_when=FIRST_COMPLETED).done:
                    seat = busy.pop(future)
                    try:
                        ended = self.answer(future)
                    except self.losses as cause:
                        if (losses := losses + 1) > _MOST_LOSSES * self.size:
                            raise KibitzError(f"The workers keep failing: {cause}") from cause
                        log.warning(f"A worker was lost, with {counted(len(seat.jobs), 'game')}.")
                        again += seat.jobs.values()
                        seat.worker, seat.jobs = self.hire(plan, seed), {}
                        busy[self.advance(seat.worker, [])] = seat
                        continue
                    idle.append(seat)
                    for number, record in ended.items():
                        del seat.jobs[number]
                        losses = 0
                        yield number, record
                for seat in idle.copy():
                    room = plan.boards - len(seat.jobs)
                    new = list(islice(chain(_emptied(again), jobs), room))
                    is_drained |= len(new) < room
                    seat.jobs |= {job.number: job for job in new}
                    if seat.jobs:
                        idle.remove(seat)
                        busy[self.advance(seat.worker, new)] = seat
        finally:
            for seat in seats:
                self.dismiss(seat.worker)


def _emptied(jobs: deque[Job]) -> Iterator[Job]:
    while jobs:
        yield jobs.popleft()


class Threads(WorkerPool):
    """The engines, the core and ONNX Runtime all work without the interpreter lock."""

    def __init__(self, size: int) -> None:
        self.size = size

    def hire(self, plan: TeacherPlan, seed: int) -> tuple[Worker, ThreadPoolExecutor]:
        return Worker(plan, seed), ThreadPoolExecutor(1)

    def advance(self, worker: tuple[Worker, ThreadPoolExecutor], jobs: list[Job]) -> Future[Ended]:
        return worker[1].submit(worker[0].advance, jobs)

    def dismiss(self, worker: tuple[Worker, ThreadPoolExecutor]) -> None:
        worker[1].submit(worker[0].close)
        worker[1].shutdown()
