"""Turns files into tables of games, in file order, on all cores and in bounded memory."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from kibitz._core import Sheet
from kibitz.machine import usable_cores
from kibitz.records import formats, sources, table
from kibitz.records.items import Assumptions, Chunk, Draft, Item, Rows, Skip
from kibitz.records.report import Problem, Report
from kibitz.records.sources import Paths

#: Bytes of text in one thread's job. A game that Python has read counts as `_DRAFT_BYTES`.
_JOB_BYTES = 500_000
_DRAFT_BYTES = 1_000


@dataclass
class _File:
    name: str
    games: int = 0


_Job = list[tuple[_File, Item]]
#: An item's file, its number of games, and its faults: the game (from 0), line and reason.
_Tally = tuple[_File, int, list[tuple[int, int | None, str]]]


class _Done(NamedTuple):
    games: pa.Table
    tallies: list[_Tally]
    ambiguous_dates: int


def read_tables(paths: Paths, report: Report, assumptions: Assumptions) -> Iterator[pa.Table]:
    """Every game in `paths`. What cannot be read is left out and noted in `report`."""
    found = sources.expand(paths)
    workers = usable_cores()
    pending: deque[Future[_Done]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for job in _jobs(found, report, assumptions):
            pending.append(pool.submit(_run, job))
            if len(pending) > 2 * workers:
                yield _counted(pending.popleft().result(), report)
        for future in pending:
            yield _counted(future.result(), report)


def _jobs(paths: list[Path], report: Report, assumptions: Assumptions) -> Iterator[_Job]:
    """Small files share a job, and a large one is spread over many."""
    job: _Job = []
    size = 0
    for stream in sources.streams(paths, report):
        items = formats.read(stream, assumptions)
        if items is None:
            report.passed_over += not stream.damage
            continue
        file = _File(stream.name)
        for item in items:
            job.append((file, item))
            size += len(item.data) if isinstance(item, Chunk) else _DRAFT_BYTES
            if size >= _JOB_BYTES or isinstance(item, Rows):
                yield job
                job, size = [], 0
    if job:
        yield job


def _run(job: _Job) -> _Done:
    sheet, tables, advised = Sheet(), [], {}
    tallies: list[_Tally] = []
    # Chunks go to the core together, because each call has to win the interpreter lock back.
    for name, group in groupby(job, lambda entry: getattr(entry[1], "format", None)):
        entries = list(group)
        chunks = [(file, item) for file, item in entries if isinstance(item, Chunk)]
        read = sheet.read(name, [chunk.data for _, chunk in chunks]) if name else []
        for (file, chunk), (count, faults) in zip(chunks, read, strict=True):
            tallies.append((file, count, [(i, chunk.line + line, why) for i, line, why in faults]))
        for file, item in entries:
            if isinstance(item, Draft):
                if item.advice:
                    advised[len(sheet)] = item.advice
                sheet.add(item)
                tallies.append((file, 1, []))
            elif isinstance(item, Skip):
                tallies.append((file, 1, [(0, item.line, item.reason)]))
            elif isinstance(item, Rows):
                tables.append(item.table)
    games = pa.concat_tables([table.from_sheet(sheet, advised), *tables])
    return _Done(games, tallies, sheet.ambiguous_dates())


def _counted(done: _Done, report: Report) -> pa.Table:
    report.read += done.games.num_rows
    report.ambiguous_dates += done.ambiguous_dates
    for file, count, faults in done.tallies:
        for index, line, reason in faults:
            report.add(Problem(file.name, file.games + index + 1, line, reason))
        file.games += count
    return done.games
