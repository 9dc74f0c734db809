"""The chosen plies of a table of games, numbered from 0, and batches made of any of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kibitz._core import Board, Pool, raw
from kibitz.data.advised import Advised
from kibitz.data.census import Census
from kibitz.data.columns import circumstances, mapped, rating_scales, ratings
from kibitz.errors import KibitzError
from kibitz.games.results import DRAW, LOSS, NO_RESULT, WIN
from kibitz.inputs import Encoding, Inputs
from kibitz.inputs.encoding import TEACHER
from kibitz.records.record import COLOURS
from kibitz.records.table import lengths, numbers, per_ply

#: Later positions are hardly ever their own mirror image.
_SYMMETRIC_PLIES = 5
#: All that `Positions` and a `Census` read.
COLUMNS = [
    "game", "start", "rules", "size", "moves", "winner", "black", "white", "black_rating",
    "white_rating", "time_control", "event", "site", "clocks", "times", "evals", "advice", "chosen",
]  # fmt: skip


@dataclass(frozen=True)
class Batch:
    """B positions, and what followed each."""

    inputs: Inputs
    #: [B] The move played, as an index into the per-move arrays of `inputs`.
    played: NDArray[np.int64]
    #: [B] For the mover: 0 win, 1 draw, 2 loss, or -1 if the game has no result.
    results: NDArray[np.int64]
    #: [B] Whether the mover is black.
    black: NDArray[np.bool_]
    #: [B] Which of the games in memory the position is from, and after how many plies.
    games: NDArray[np.int64]
    plies: NDArray[np.int64]
    #: [B] An engine's centipawns for the mover, or NaN.
    scores: NDArray[np.float32]
    #: [M] Each move's share of a teacher's favour. All 0 in a position without advice.
    advice: NDArray[np.float32]
    #: [B] Whether a teacher has been through the game, and whether it is the teacher's own.
    labelled: NDArray[np.bool_]
    self_play: NDArray[np.bool_]
    #: [B, 16, 3] The moves after the one played: each one's code, and its origin and destination as
    #: the `tactics` encoding now sees the board. All -1 past the game's end.
    sequels: NDArray[np.int32]
    #: Probabilities to learn in place of the move played, [M], and of the result, [B, 3].
    policy_targets: NDArray[np.float32] | None = None
    value_targets: NDArray[np.float32] | None = None

    def __len__(self) -> int:
        return len(self.played)

    @property
    def has_advice(self) -> NDArray[np.bool_]:
        """[B]"""
        return np.asarray(np.add.reduceat(self.advice, self.inputs.offsets[:-1]) > 0)

    @property
    def played_labels(self) -> NDArray[np.int64]:
        """[B] For an encoding that has fixed labels."""
        return self.inputs.arrays(["labels"])["labels"][self.played]


def results_for_white(table: pa.Table) -> NDArray[np.int64]:
    results = {"white": WIN, "draw": DRAW, "black": LOSS}
    return mapped(table["winner"], lambda winner: results.get(winner, NO_RESULT))


def for_movers(for_white: NDArray[np.int64], black: NDArray[np.bool_]) -> NDArray[np.int64]:
    return np.where(black & (for_white != NO_RESULT), LOSS - for_white, for_white)


def games_for_core(table: pa.Table) -> tuple[list[Any], NDArray[np.uint16], list[int]]:
    """Their setups, their moves joined, and their lengths."""
    setups = zip(*(table[name].to_pylist() for name in ("start", "rules", "size")), strict=True)
    return list(setups), numbers(pc.list_flatten(table["moves"])), lengths(table["moves"]).tolist()


@contextmanager
def replaying() -> Iterator[None]:
    try:
        yield
    except ValueError as cause:
        raise KibitzError(f"A dataset is damaged ({cause}). Prepare it again.") from cause


class Positions:
    def __init__(self, table: pa.Table, census: Census | None = None) -> None:
        """`table` holds games of one kind and board size, at least one."""
        plies = lengths(table["moves"])
        with replaying():
            self._pool = Pool(table["game"][0].as_py(), *games_for_core(table))
        self._ends = np.cumsum(plies)
        self._starts = self._ends - plies
        chosen = per_ply(table, "chosen", True)
        chosen[self._ends[self._pool.plies() < plies] - 1] = False
        self._chosen = np.arange(len(chosen), dtype=np.int32)[chosen]
        self._black_opens = self._pool.black_opens()
        self._advised = Advised(table)
        self._ratings = ratings(table)
        self._scales = rating_scales(table)
        self._circumstances = circumstances(table)
        self._players = census.players(table) if census else np.zeros_like(self._ratings)
        self._results = results_for_white(table)
        #: Where a rating is all that tells two groups apart, hiding it would blur them.
        self.hides_ratings = not (census and census.has_two_groups)

    def __len__(self) -> int:
        return len(self._chosen)

    def batch(
        self, encoding: Encoding, indices: NDArray[Any], symmetries: NDArray[Any] | None = None
    ) -> Batch:
        games, plies = self._places(indices)
        turns = [0] * len(games) if symmetries is None else self._turns(games, plies, symmetries)
        boards, moves, sequels = self._pool.positions(games.tolist(), plies.tolist(), turns)
        inputs, colours = encoding.encode(boards), self._colours(games, plies)
        inputs.ratings[np.arange(len(games)), self._scales[games]] = self._ratings[colours, games]
        flat, self_play = self._starts[games] + plies, self._advised.is_self_play[games]
        inputs.circumstances[:] = self._circumstances[flat]
        inputs.players[:] = np.where(self_play, TEACHER, self._players[colours, games])
        played = np.flatnonzero(inputs.moves == np.array(moves, np.uint16)[inputs.owners])
        if len(played) != len(boards):
            raise KibitzError("A dataset is damaged (a move is not legal). Prepare it again.")
        black = colours == COLOURS.index("black")
        return Batch(
            inputs, played, for_movers(self._results[games], black), black, games, plies,
            self._advised.scores[flat], self._advised.shares(flat, turns, boards[0], inputs),
            self._advised.is_labelled[games], self_play, sequels.reshape(len(games), -1, 3),
        )  # fmt: skip

    def _turns(self, games: NDArray[Any], plies: NDArray[Any], drawn: NDArray[Any]) -> list[int]:
        """A symmetric position is left as it was: of its twin moves, people have a usual one."""
        turns, is_human = drawn.copy(), ~self._advised.is_self_play[games]
        if len(early := np.flatnonzero((plies < _SYMMETRIC_PLIES) & (drawn > 0) & is_human)):
            places = games[early].tolist(), plies[early].tolist()
            played, turned = (
                raw(self._pool.positions(*places, each)[0])["keys"]
                for each in ([0] * len(early), drawn[early].tolist())
            )
            turns[early[played == turned]] = 0
        return list(turns.tolist())

    def in_order(self, encoding: Encoding, batch_size: int = 256) -> Iterator[Batch]:
        for start in range(0, len(self), batch_size):
            yield self.batch(encoding, np.arange(start, min(start + batch_size, len(self))))

    def plies_at(self, indices: NDArray[Any]) -> NDArray[np.bool_]:
        """For every ply of the table, whether it is one of these."""
        marked = np.zeros(self._ends[-1], bool)
        marked[self._chosen[indices]] = True
        return marked

    def boards(self, game: int) -> list[Board]:
        """Before each of its moves, chosen or not."""
        plies = int(self._ends[game] - self._starts[game])
        plies = min(plies, int(self._pool.plies()[game]))
        return list(self._pool.positions([game] * plies, list(range(plies)), [0] * plies)[0])

    def last_boards(self, symmetries: int) -> Iterator[Board]:
        """Each game at its last chosen ply, with the symmetries taken in turn."""
        games, plies = self._places(np.arange(len(self)))
        is_last = np.diff(games, append=-1) != 0
        for game, ply in zip(games[is_last].tolist(), plies[is_last].tolist(), strict=True):
            yield from self._pool.positions([game], [ply], [game % symmetries])[0]

    def keys_and_moves(self, symmetries: int) -> tuple[NDArray[np.uint64], NDArray[np.uint16]]:
        """Each position's key and the move played, under each symmetry."""
        keys, moves = [np.empty(0, np.uint64)], []
        for part in np.array_split(np.arange(len(self)), len(self) // 256 + 1):
            games, plies = (each.tolist() for each in self._places(part))
            for symmetry in range(symmetries):
                boards, played, _ = self._pool.positions(games, plies, [symmetry] * len(part))
                keys.append(raw(boards)["keys"])
                moves += played
        return np.concatenate(keys), np.array(moves, np.uint16)

    def of_movers(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each position, its mover's entry in a `Census` array."""
        games, plies = self._places(np.arange(len(self)))
        return np.asarray(values[self._colours(games, plies), games])

    def _colours(self, games: NDArray[np.int64], plies: NDArray[np.int64]) -> NDArray[np.int64]:
        """The movers', as indices into `COLOURS`."""
        black = self._black_opens[games] ^ (plies % 2 == 1)
        return np.where(black, COLOURS.index("black"), COLOURS.index("white"))

    def _places(self, indices: NDArray[Any]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Games and plies."""
        flat = self._chosen[indices]
        games = np.searchsorted(self._ends, flat, side="right")
        return games, flat - self._starts[games]
