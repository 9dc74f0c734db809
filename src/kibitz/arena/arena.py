"""Plays the games of a match, several at a time, and gives them back in order."""

import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from queue import SimpleQueue

import numpy as np

from kibitz.arena.table import Table
from kibitz.play.player import Player

#: Games played side by side where nobody takes time, so that a network sees batches.
_BOARDS = 128
#: How far each lane may run ahead of a long game.
_AHEAD = 4

Pair = tuple[Player, Player]


def played(
    tables: Iterator[Table], lanes: Sequence[Pair], seed: int, boards: int = _BOARDS,
    is_timed: bool = False,
) -> Generator[Table]:  # fmt: skip
    """Each of the `lanes` is the two players once more, and gets a thread.

    An error or Ctrl-C is raised after all the games that were finished by then.
    """
    is_batched = not any(each.heeds_limits if is_timed else each.takes_time for each in lanes[0])
    stop, idle = threading.Event(), SimpleQueue[Pair]()
    for lane in lanes:
        idle.put(lane)

    def play(group: list[Table]) -> None:
        players = idle.get()
        try:
            random = np.random.default_rng([seed, group[0].number])
            (_side_by_side if is_batched else _alone)(group, players, random, stop)
        finally:
            idle.put(players)

    def oldest() -> list[Table]:
        started[0][1].result()
        return started.popleft()[0]

    pool, started = ThreadPoolExecutor(len(lanes)), deque[tuple[list[Table], Future[None]]]()
    try:
        try:
            while group := list(islice(tables, boards if is_batched else 1)):
                started.append((group, pool.submit(play, group)))
                while started and (len(started) > _AHEAD * len(lanes) or started[0][1].done()):
                    yield from oldest()
            while started:
                yield from oldest()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    except (Exception, KeyboardInterrupt, SystemExit):
        yield from (table for group, _ in started for table in group if table.is_over)
        raise


def _alone(
    tables: list[Table], players: Pair, random: np.random.Generator, stop: threading.Event
) -> None:
    (table,) = tables
    for player in players:
        player.new_game()
    while not (table.is_over or stop.is_set()):
        table.move(players[table.mover], random, stop)


def _side_by_side(
    tables: list[Table], players: Pair, random: np.random.Generator, stop: threading.Event
) -> None:
    while (tables := [table for table in tables if not table.is_over]) and not stop.is_set():
        waiting = [[each.board for each in tables if each.mover == mover] for mover in (0, 1)]
        for player, boards in zip(players, waiting, strict=True):
            for board, move in zip(
                boards, player.choose(boards, random) if boards else [], strict=True
            ):
                board.play(move)
