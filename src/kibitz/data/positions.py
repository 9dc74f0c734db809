"""Numbers the chosen plies of a table as positions, and builds batches from any of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from kibitz._core import Board, Pool, Replays, raw
from kibitz.data.advised import EngineLabels
from kibitz.data.census import Census
from kibitz.data.columns import circumstances, mapped, rating_scales, ratings
from kibitz.errors import KibitzError
from kibitz.games.results import DRAW, LOSS, NO_RESULT, WIN
from kibitz.inputs import Encoding, Inputs
from kibitz.inputs.encoding import TEACHER
from kibitz.inputs.ratings import SCALES
from kibitz.records.record import COLOURS
from kibitz.records.table import lengths, numbers, per_ply

_BLACK = COLOURS.index("black")
#: The columns that `Positions` and `Census` read.
COLUMNS = [
    "game",
    "start",
    "rules",
    "size",
    "moves",
    "winner",
    "black",
    "white",
    "black_rating",
    "white_rating",
    "time_control",
    "event",
    "site",
    "clocks",
    "times",
    "evals",
    "advice",
    "chosen",
]


@dataclass(frozen=True)
class Batch:
    """A batch of encoded positions, with what happened next in each game.

    In the shapes below, B is the number of positions and M is their total number of legal moves.

    Attributes:
        inputs: The encoded positions and their legal moves, as arrays that depend on the encoding.
        played: [B] The move that was played, as an index into the per-move arrays of `inputs`.
        results: [B] The game's result for the mover: 0 for a win, 1 for a draw, 2 for a loss, or -1
            if it is unknown.
        black: [B] Whether the mover is Black.
        games: [B] The index of the position's game among the games that are in memory.
        plies: [B] The number of plies that were played before the position.
        scores: [B] An engine's score in centipawns for the mover, or NaN.
        advice: [M] The probability that a teacher engine gives each move. It is 0 for all the moves
            of a position without advice.
        labelled: [B] Whether a teacher engine has scored the position's game, as in `generate`.
        self_play: [B] Whether the teacher played that game itself.
        sequels: [B, 16, 3] The 16 moves that followed the one played. Each has its code, and its
            origin and destination as the `tactics` encoding sees the current board. All three are
            -1 past the end of the game.
        policy_targets: [M] Move probabilities to learn in place of the move played, or None.
        value_targets: [B, 3] Result probabilities to learn in place of the result, or None.
    """

    inputs: Inputs
    played: NDArray[np.int64]
    results: NDArray[np.int64]
    black: NDArray[np.bool_]
    games: NDArray[np.int64]
    plies: NDArray[np.int64]
    scores: NDArray[np.float32]
    advice: NDArray[np.float32]
    labelled: NDArray[np.bool_]
    self_play: NDArray[np.bool_]
    sequels: NDArray[np.int32]
    policy_targets: NDArray[np.float32] | None = None
    value_targets: NDArray[np.float32] | None = None

    def __len__(self) -> int:
        return len(self.played)

    @property
    def has_advice(self) -> NDArray[np.bool_]:
        """Whether each position has a teacher's best moves, as [B]."""
        return np.asarray(np.add.reduceat(self.advice, self.inputs.offsets[:-1]) > 0)

    @property
    def played_labels(self) -> NDArray[np.int64]:
        """The label of each move played, as [B]. The encoding must have fixed move labels."""
        return self.inputs.arrays(["labels"])["labels"][self.played]


def results_for_white(table: pa.Table) -> NDArray[np.int64]:
    """Return each game's result for White: `WIN`, `DRAW`, `LOSS` or `NO_RESULT`."""
    results = {"white": WIN, "draw": DRAW, "black": LOSS}
    return mapped(table["winner"], lambda winner: results.get(winner, NO_RESULT))


def for_movers(for_white: NDArray[np.int64], black: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Convert results for White into results for the mover, who is Black where `black` is true."""
    return np.where(black & (for_white != NO_RESULT), LOSS - for_white, for_white)


def games_for_core(table: pa.Table) -> tuple[list[Any], NDArray[np.uint16], list[int]]:
    """Return the games' setups, all their moves in one array, and their lengths."""
    setups = zip(*(table[name].to_pylist() for name in ("start", "rules", "size")), strict=True)
    return list(setups), numbers(pc.list_flatten(table["moves"])), lengths(table["moves"]).tolist()


@contextmanager
def replaying() -> Iterator[None]:
    """Report a ValueError from replaying games in the block as a damaged dataset."""
    try:
        yield
    except ValueError as cause:
        raise KibitzError(f"A dataset is damaged ({cause}). Prepare it again.") from cause


class Positions:
    """The positions before a table's chosen plies, numbered from 0.

    A last move that lost by a foul is left out.
    """

    def __init__(self, table: pa.Table, census: Census | None = None) -> None:
        """Index a `table` of one or more games, which must share their game and board size.

        Without a `census`, no player is identified in the batches.
        """
        plies = lengths(table["moves"])
        with replaying():
            self._pool = Pool(table["game"][0].as_py(), *games_for_core(table))
        self._ends = np.cumsum(plies)
        self._starts = self._ends - plies
        chosen = per_ply(table, "chosen", True)
        chosen[self._ends[self._pool.plies() < plies] - 1] = False
        self._chosen = np.arange(len(chosen), dtype=np.int32)[chosen]
        #: The colour that opens each game, as an index into `COLOURS`.
        self._openers = np.where(self._pool.black_opens(), _BLACK, 1 - _BLACK)
        self._advised = EngineLabels(table)
        self._circumstances = circumstances(table)
        # These three arrays hold a batch's values for the mover, indexed by colour and then by
        # game.
        is_own_scale = rating_scales(table)[:, None] == np.arange(len(SCALES))
        self._ratings = (ratings(table)[..., None] * is_own_scale).astype(np.float32)
        players = census.players(table) if census else np.zeros((2, table.num_rows), np.int32)
        self._players = np.where(self._advised.is_self_play, TEACHER, players)
        self._results = for_movers(results_for_white(table), np.arange(2)[:, None] == _BLACK)
        #: Whether training may hide ratings. It may not if having a rating is all that tells two
        #: groups of players apart, since that would blur the groups.
        self.hides_ratings = not (census and census.has_two_groups)

    def __len__(self) -> int:
        return len(self._chosen)

    def batch(
        self, encoding: Encoding, indices: NDArray[Any], symmetries: NDArray[Any] | None = None
    ) -> Batch:
        """Return the positions at these `indices`, each turned by its entry in `symmetries`.

        Several threads may call this at once. The core does nearly all of the work, and does it
        without the interpreter lock.
        """
        games, plies = self._games_and_plies(indices)
        flat, self_play = self._starts[games] + plies, self._advised.is_self_play[games]
        turns = np.zeros(len(games), np.uint8) if symmetries is None else symmetries
        # People favour one of the equivalent moves in a symmetric position, so a symmetry that maps
        # a position onto itself is skipped. Engines have no such habit, so self-play games use
        # every symmetry.
        replays = self._pool.replays(games, plies, np.asarray(turns, np.uint8), ~self_play)
        inputs, colours = encoding.encode(replays), self._colours(games, plies)
        played, sequels = replays.continuations(inputs.moves, inputs.offsets)
        if played.min() < 0:
            raise KibitzError("A dataset is damaged (a move is not legal). Prepare it again.")
        inputs.ratings[:] = self._ratings[colours, games]
        inputs.circumstances[:] = self._circumstances.take(flat, axis=0)
        inputs.players[:] = self._players[colours, games]
        return Batch(
            inputs,
            played,
            self._results[colours, games],
            colours == _BLACK,
            games,
            plies,
            self._advised.scores[flat],
            self._advised.shares(flat, replays, inputs),
            self._advised.is_labelled[games],
            self_play,
            sequels.reshape(len(games), -1, 3),
        )

    def _replays(self, games: ArrayLike, plies: ArrayLike, symmetries: ArrayLike) -> Replays:
        """Return the positions to replay. An argument that is one number applies to all of them."""
        games, plies, symmetries = np.broadcast_arrays(games, plies, symmetries)
        return self._pool.replays(
            games.astype(np.int64), plies.astype(np.int64), symmetries.astype(np.uint8)
        )

    def in_order(self, encoding: Encoding, batch_size: int = 256) -> Iterator[Batch]:
        """Yield all the positions in batches, in order and without symmetries."""
        for start in range(0, len(self), batch_size):
            yield self.batch(encoding, np.arange(start, min(start + batch_size, len(self))))

    def plies_at(self, indices: NDArray[Any]) -> NDArray[np.bool_]:
        """Return, for every ply of the table, whether it is one of the positions in `indices`."""
        marked = np.zeros(self._ends[-1], bool)
        marked[self._chosen[indices]] = True
        return marked

    def boards(self, game: int) -> Iterator[Board]:
        """Yield the board before each of a game's moves, whether or not it was chosen."""
        plies = int(self._ends[game] - self._starts[game])
        plies = min(plies, int(self._pool.plies()[game]))
        replays = self._replays(game, np.arange(plies), 0)
        return (replays[index] for index in range(plies))

    def last_boards(self, symmetries: int) -> Iterator[Board]:
        """Yield each game's board at its last chosen ply, cycling through the symmetries."""
        games, plies = self._games_and_plies(np.arange(len(self)))
        is_last = np.diff(games, append=-1) != 0
        replays = self._replays(games[is_last], plies[is_last], games[is_last] % symmetries)
        for index in range(len(replays)):
            yield replays[index]

    def keys_and_moves(self, symmetries: int) -> tuple[NDArray[np.uint64], NDArray[np.uint16]]:
        """Return the hash of each position and the move played there, under every symmetry."""
        keys, moves = [], []
        for part in np.array_split(np.arange(len(self)), len(self) // 256 + 1):
            for symmetry in range(symmetries):
                replays = self._replays(*self._games_and_plies(part), symmetry)
                arrays = raw(replays)
                played, _ = replays.continuations(
                    arrays["moves"], np.append(0, arrays["move_ends"])
                )
                keys.append(arrays["keys"])
                moves.append(arrays["moves"][played])
        return np.concatenate(keys), np.concatenate(moves)

    def of_movers(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return, for each position, its mover's entry in a `Census` array."""
        games, plies = self._games_and_plies(np.arange(len(self)))
        return np.asarray(values[self._colours(games, plies), games])

    def _colours(self, games: NDArray[np.int64], plies: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the colour of the mover in each position, as an index into `COLOURS`."""
        return np.asarray(self._openers[games] ^ (plies & 1))

    def _games_and_plies(
        self, indices: NDArray[Any]
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Return the game and the ply of each position in `indices`."""
        flat = self._chosen[indices]
        games = self._ends.searchsorted(flat, side="right")
        return games, flat - self._starts[games]
