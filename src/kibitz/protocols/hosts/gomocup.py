"""The manager's side of the Gomocup protocol."""

from collections.abc import Iterator
from itertools import zip_longest

from kibitz._core import Board
from kibitz.errors import KibitzError
from kibitz.games.gomoku import set_up_stones
from kibitz.play.player import ForfeitError
from kibitz.play.turn import Limits, Line, Turn
from kibitz.protocols.dialects import (
    GOMOCUP_NO_LIMIT,
    GOMOCUP_RULES,
    from_gomocup,
    moves_so_far,
    to_gomocup,
)
from kibitz.protocols.hosts import outside
from kibitz.protocols.hosts.analysis import gomocup_lines
from kibitz.protocols.hosts.outside import OutsidePlayer, milliseconds
from kibitz.protocols.hosts.process import Process


class GomocupPlayer(OutsidePlayer):
    farewell, protocol = "END", "Gomocup"

    def greet(self, process: Process) -> None:
        """The protocol has no greeting but the start of a game."""

    def announce_game(self, process: Process) -> None:
        process.say(f"START {self.size}")
        for line in process.lines(outside.SECONDS_TO_START):
            if line.upper().startswith("ERROR"):
                raise KibitzError(f"{self.name} cannot play on {self.size}x{self.size}: {line}")
            if line.upper() == "OK":
                break
        process.say(*(f"INFO {key} {value}" for key, value in self.options.items()))

    def ask(self, process: Process, turn: Turn, limits: Limits, answers: Iterator[str]) -> str:
        board = turn.board
        facts = {"rule": GOMOCUP_RULES[board.rules or "freestyle"], **_limits(limits)}
        facts |= {"max_depth": self.depth} if self.depth else {}
        stones = [
            f"{to_gomocup(point, board.size)},{1 if is_own else 2}"
            for point, is_own in _stones(board)
        ]
        request = ["BOARD", *stones, "DONE"] if stones else ["BEGIN"]
        process.say(*(f"INFO {key} {value}" for key, value in facts.items()), *request)
        answer = next(line for line in answers if line[:1].isdigit() or line.startswith("ERROR"))
        if not (point := from_gomocup(answer, board.size)):
            raise ForfeitError("foul", f"answered {answer[:80]!r}")
        return point

    def lines(self, board: Board, heard: list[str], move: int) -> list[Line]:
        return gomocup_lines(board, heard, move)


def _stones(board: Board) -> Iterator[tuple[str, bool]]:
    """Each stone's point, and whether it is the mover's. Those set up come first, in turns."""
    black, white = set_up_stones(board.start)
    for pair in zip_longest(black, white):
        for point, colour in zip(pair, ("black", "white"), strict=True):
            if point:
                yield point, colour == board.turn
    for ply, point in enumerate(moves_so_far(board)):
        yield point, (board.ply - ply) % 2 == 0


def _limits(limits: Limits) -> dict[str, int]:
    """The protocol knows neither increments nor byoyomi, but is told the time left at each move."""
    left = milliseconds((limits.clock or 0) + limits.byoyomi)
    fixed = milliseconds(limits.movetime or (0 if limits.clock else limits.byoyomi))
    return {
        "timeout_turn": fixed or left or GOMOCUP_NO_LIMIT,
        "timeout_match": 0 if fixed else left,
        "time_left": GOMOCUP_NO_LIMIT if fixed or not left else left,
        **({"max_node": limits.nodes} if limits.nodes else {}),
    }
