"""One game of a match: its board, its clocks, and how it ended."""

import logging
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from kibitz._core import Board
from kibitz.games import GAMES, opponent
from kibitz.play.player import ForfeitError, Player
from kibitz.play.turn import Limits, Turn
from kibitz.records.record import COLOURS, Record, record_of

log = logging.getLogger(__name__)


@dataclass
class Table:
    #: From 0.
    number: int
    board: Board
    #: With the clock that each side starts with.
    limits: Limits
    #: Seconds by which a clock may be overstepped.
    margin: float
    forfeit: ForfeitError | None = None
    _times: dict[int, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._game = GAMES[self.board.game]
        self._clocks = dict.fromkeys(COLOURS, self.limits.clock)
        #: The first player's.
        self.colour = opponent(self._game.first) if self.number % 2 else self._game.first

    @property
    def mover(self) -> int:
        """0 for the first player, and 1 for the second."""
        return int(self.board.turn != self.colour)

    @property
    def is_over(self) -> bool:
        board = self.board
        return bool(self.forfeit or board.ply >= self._game.move_limit or board.outcome())

    @property
    def is_forfeited(self) -> bool:
        return bool(self.forfeit and self.forfeit.ending != "resignation")

    @property
    def points(self) -> float:
        """The first player's, once it is over."""
        return {self.colour: 1, "draw": 0.5}.get(self._result()[0], 0)

    def _result(self) -> tuple[str, str]:
        if self.forfeit and self.forfeit.ending == "time":
            return self.board.winner_on_time(), "time"
        if self.forfeit:
            return opponent(self.board.turn), self.forfeit.ending
        outcome = self.board.outcome()
        return (outcome.winner, outcome.ending) if outcome else ("draw", "move-limit")

    def move(self, player: Player, random: np.random.Generator, stop: threading.Event) -> None:
        colour, limits = self.board.turn, self.limits
        clock, other = self._clocks[colour], self._clocks[opponent(colour)]
        turn = Turn(self.board, replace(limits, clock=clock), other_clock=other, stop=stop)
        try:
            move, seconds = player.think(turn, random).move, turn.elapsed
            if clock is not None and (late := seconds - turn.limits.allowance) > self.margin:
                raise ForfeitError("time", f"moved {late:.3f} s too late")
        except ForfeitError as forfeit:
            self.forfeit = None if stop.is_set() else forfeit
            if self.is_forfeited:
                log.warning(f"Game {self.number + 1} is forfeited: {player.name} {forfeit.reason}.")
            return
        if stop.is_set():
            return
        if clock is not None:
            least = 0 if limits.is_increment_early else limits.increment
            self._clocks[colour] = max(clock - seconds + limits.increment, least)
            self._times[self.board.ply] = round(seconds, 3)
        self.board.play(move)

    def record(self, names: tuple[str, str]) -> Record:
        board, (winner, ending) = self.board, self._result()
        comments: list[str | None] = []
        if self.forfeit and self.is_forfeited and board.ply:
            comments = [*[None] * (board.ply - 1), f"{names[self.mover]} {self.forfeit.reason}."]
        return record_of(
            board,
            winner=winner,
            ending=ending,
            players={self.colour: names[0], opponent(self.colour): names[1]},
            times=list(map(self._times.get, range(board.ply))) if self._times else [],
            comments=comments,
        )


def paired(starts: Iterator[Board], games: int, limits: Limits, margin: float) -> Iterator[Table]:
    """Each start is played twice, with the colours swapped."""
    twice = (board.copy() for board in starts for _ in range(2))
    numbered = zip(range(games), twice, strict=False)
    return (Table(number, board, limits, margin) for number, board in numbered)
