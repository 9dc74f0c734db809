"""The interface of the Rust core.

Moves are 16-bit codes, which docs/reference/formats.md describes.
"""

from collections.abc import Sequence
from typing import Any, ClassVar, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from kibitz.games.searching import Tuning
from kibitz.records.items import Draft

__all__ = [
    "MATE",
    "MAX_PLIES",
    "MAX_TREE_DEPTH",
    "VERSION",
    "AlphaBeta",
    "Board",
    "Control",
    "ExactProver",
    "Leaves",
    "MoveError",
    "Network",
    "Outcome",
    "Pool",
    "Prover",
    "Replays",
    "Samples",
    "Search",
    "Sheet",
    "Syzygy",
    "convolve",
    "features",
    "filter_gradient",
    "has_layers",
    "is_professional",
    "last_packed_game",
    "last_pgn_game",
    "multiply",
    "orthogonalise",
    "parse_rank",
    "piece_planes",
    "pool",
    "prior_examples",
    "rating_in_name",
    "raw",
    "shogi_foul",
    "shogi_remark",
    "shogi_verdict",
    "shortest_win",
    "sparse",
    "sparse_layout",
    "sum_rows",
    "sum_rows_back",
]

#: The most plies that a record may have.
MAX_PLIES: int
#: The deepest nesting of variations that a record keeps.
MAX_TREE_DEPTH: int
#: A record stores a mate in n moves as the evaluation `MATE - n`, or as its negative.
MATE: float
_Games: TypeAlias = tuple[
    list[tuple[str | None, str | None, int | None]],
    NDArray[np.uint16],
    list[int],
    NDArray[np.bool_],
]
VERSION: str

class MoveError(ValueError):
    """A move is unreadable, illegal or ambiguous. The message begins with that word."""

@final
class Outcome:
    """The way in which a game has ended under its rules."""

    @property
    def winner(self) -> str:
        """The winner, which is "black", "white" or "draw"."""
    @property
    def ending(self) -> str:
        """The reason why the game ended, such as "checkmate" or "repetition"."""
    @property
    def automatic(self) -> bool:
        """Whether the game ends by itself. If not, it goes on unless a player claims it."""

@final
class Board:
    """A game in progress: its start, its moves so far, and the position that they lead to.

    The constructor raises ValueError for a start position, rule set or board size that the game
    does not have. Methods that take a move's code raise `MoveError` if the move is not allowed.
    """

    def __new__(
        cls, game: str, start: str | None = None, rules: str | None = None, size: int | None = None
    ) -> Board: ...
    @property
    def game(self) -> str: ...
    @property
    def start(self) -> str | None:
        """The start position, or None if it is the usual one."""
    @property
    def rules(self) -> str | None: ...
    @property
    def size(self) -> int: ...
    @property
    def turn(self) -> str:
        """The side to move, which is "black" or "white"."""
    @property
    def ply(self) -> int:
        """The number of moves that have been played."""
    @property
    def history(self) -> list[int]:
        """The codes of the moves that have been played."""
    @property
    def symmetries(self) -> int:
        """The number of rotations and reflections that leave the rules unchanged."""
    def turned(self, codes: list[int], symmetry: int) -> list[int]:
        """Return the moves with a symmetry of the board applied to them."""
    def recent_notations(self, plies: int) -> list[str]:
        """Return the `notation` of the last `plies` moves, oldest first."""
    def position(self) -> str:
        """Return the position as FEN, SFEN, or rows of stones from the top."""
    def piece_at(self, column: int, row: int) -> str | None:
        """Return a square's piece in the letters of `position`, or None if it has none.

        Column 0, row 0 is the top left.
        """
    def legal_moves(self) -> list[int]:
        """Return the codes of the legal moves. There can be some even when the game is over."""
    def allows(self, code: int) -> bool:
        """Return whether a record may continue with the move.

        That is so for a legal move, and for a renju stone on a forbidden point, which loses.
        """
    def is_attacked(self) -> bool:
        """Return whether the mover is in check, or has a four or an open three to answer."""
    def outcome(self) -> Outcome | None:
        """Return how the game has ended, or None if it goes on."""
    def winner_on_time(self) -> str:
        """Return the winner if the mover's flag falls, or "draw" if the opponent cannot win."""
    def parse(self, text: str) -> int:
        """Return the code of a move that is given as text, or raise `MoveError`."""
    def text(self, code: int) -> str:
        """Return a move as engines write it: UCI, USI or a point."""
    def notation(self, code: int) -> str:
        """Return a move as people write it."""
    def play(self, code: int) -> None:
        """Play a move. Raise ValueError if the game already has `MAX_PLIES` moves."""
    def after(self, code: int) -> Board:
        """Return a copy of the board with the move played."""
    def unlimited_copy(self) -> Board:
        """Return a copy that can be played on past `MAX_PLIES`, as can its own copies."""
    def copy(self) -> Board: ...
    def play_all(self, codes: list[int]) -> list[str]:
        """Play the moves, and return the `text` of each."""
    def undo(self) -> None:
        """Take back the last move, if there is one."""
    def perft(self, depth: int) -> int:
        """Count the sequences of `depth` legal moves from this position."""

def features(boards: Sequence[Board] | Replays) -> dict[str, Any]:
    """Return the default encoding as flat arrays, which `kibitz.inputs.tactics` reshapes."""

def raw(boards: Sequence[Board] | Replays) -> dict[str, Any]:
    """Return the bare boards and legal moves as the flat arrays that core/src/raw.rs describes."""

def piece_planes(
    squares: NDArray[np.int8], plane_of: NDArray[np.uint8], background: NDArray[np.uint8]
) -> NDArray[np.uint8]:
    """Return flat planes, [position, square, plane], for flat `squares` such as `raw` gives.

    Every square gets its position's row of `background`, [position, plane]. A square with a piece
    also gets a 1 in the plane `plane_of[code]`. That table has 256 entries, and negative codes
    count from its end.
    """

# The CPU kernels for training. Each writes or adds its result to its first argument. Every array
# must be in C order, with a multiple of eight floats in a row. Boards are laid out as
# [board, row, column, channel].
_Floats: TypeAlias = NDArray[np.float32]
_Numbers: TypeAlias = NDArray[np.int32]

def has_layers() -> bool:
    """Return whether this processor can run the kernels below."""

def multiply(
    out: _Floats,
    left: _Floats,
    right: _Floats,
    bias: _Floats | None = None,
    transposed: bool = False,
) -> None:
    """Set `out` to `left @ right + bias`. If `transposed` is true, `left` is transposed first."""

def convolve(
    out: _Floats,
    boards: _Floats,
    floor: float,
    filters: _Floats,
    *,
    bias: _Floats | None = None,
    gate: _Floats | None = None,
    skip: _Floats | None = None,
) -> None:
    """Set `out` to `skip + (gate > 0) * (convolution of max(boards, floor) + bias)`.

    `bias` has a row for each board. `filters` is [3, 3, in, out], with as many channels out as in.
    """

def filter_gradient(out: _Floats, boards: _Floats, floor: float, gradient: _Floats) -> None:
    """Compute the gradient of the filters of `convolve`, given the `gradient` of its output."""

def pool(out: _Floats, boards: _Floats, floor: float) -> None:
    """Set `out` to each board's sum of `max(boards, floor)` over its squares."""

def sum_rows(out: _Floats, table: _Floats, numbers: _Numbers) -> None:
    """Set `out` to `table[numbers].sum(1)`. The table may also have a single column."""

def sum_rows_back(table: _Floats, gradient: _Floats, numbers: _Numbers) -> None:
    """Add the `gradient` of each result of `sum_rows` to the rows of `table` that it summed."""

def orthogonalise(out: _Floats, tall: _Floats) -> None:
    """Set `out` to the result of Muon's Newton-Schulz steps on `tall`.

    `tall` must have at least as many rows as columns.
    """

@final
class Pool:
    """Games of one board size, from which training positions are replayed.

    Each game has a setup, which is (start, rules, size), and a length. `moves` holds all their
    moves joined together. The constructor replays every game, and raises ValueError at an illegal
    move.
    """

    def __new__(
        cls,
        game: str,
        setups: list[tuple[str | None, str | None, int | None]],
        moves: NDArray[np.uint16],
        lengths: list[int],
    ) -> Pool: ...
    def plies(self) -> NDArray[np.int64]:
        """Return each game's number of moves, not counting a last move that lost by a foul."""
    def black_opens(self) -> NDArray[np.bool_]:
        """Return whether Black makes the first move of each game."""
    def replays(
        self,
        games: NDArray[np.int64],
        plies: NDArray[np.int64],
        symmetries: NDArray[np.uint8],
        keeps_symmetric: NDArray[np.bool_] | None = None,
    ) -> Replays:
        """Return the position of each of the `games` after its `plies`, under its symmetry.

        Where `keeps_symmetric` is true, a symmetry that would leave an opening position unchanged
        is dropped, so that the move played is not swapped for an equivalent one. A position or a
        symmetry that the pool lacks raises ValueError.
        """

@final
class Replays:
    """Positions of a `Pool`, each of which is replayed only when it is needed.

    `features`, `raw` and `sparse` replay and encode all of them in one call, without the
    interpreter lock.
    """

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Board: ...
    def boards(self) -> list[Board]:
        """Replay every position."""
    def continuations(
        self, moves: NDArray[np.uint16], offsets: NDArray[np.int64]
    ) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """Return `Batch.played` and a flat `Batch.sequels`, given these arrays of the `Inputs`.

        A move that is not among the legal moves of its position has the index -1.
        """
    def find(
        self,
        rows: NDArray[np.int64],
        codes: NDArray[np.uint16],
        moves: NDArray[np.uint16],
        offsets: NDArray[np.int64],
    ) -> NDArray[np.int64]:
        """Return the index in `moves` of each of the `codes`, or -1 if it is not legal.

        `rows` says which position each code belongs to. A code is turned as that position is.
        """

@final
class Leaves:
    """The places in a `Search`'s tree of the boards that `gather` returned."""

@final
class Search:
    """A PUCT tree search, which several threads can share.

    The constructor and `move_to` raise ValueError if the game is over.
    """

    def __new__(cls, board: Board, settings: Tuning) -> Search: ...
    def move_to(self, board: Board, only: list[int]) -> None:
        """Move the root to `board`, and keep the subtree if the game has continued to there.

        If `only` is not empty, it restricts the root's moves. Leaves that have been gathered but
        not yet fed are dropped.
        """
    def gather(self, visits: int, through: list[int] = ...) -> tuple[Leaves, list[Board]]:
        """Make up to `visits` visits, and return the leaves that need the network.

        The first visits go `through` the given root moves, one each. The network's outputs for the
        boards must be passed to `feed`.
        """
    def feed(
        self,
        leaves: Leaves,
        offsets: NDArray[np.int64],
        moves: NDArray[np.uint16],
        logits: NDArray[np.float32],
        value_logits: NDArray[np.float32],
    ) -> None:
        """Expand the leaves, given the flattened arrays of their `Inputs` and `Outputs`."""
    @property
    def visits(self) -> int:
        """The number of completed visits to the root."""
    @property
    def waiting(self) -> int:
        """The number of visits whose leaves have been gathered but not yet fed."""
    @property
    def fullness(self) -> float:
        """The share of the tree's memory that is in use, from 0 to 1."""
    def is_solved(self, lines: int) -> bool:
        """Return whether the best `lines` moves are proven, so that more visits are of no use."""
    def is_decided(self, more: int) -> bool:
        """Return whether the best move would stay the same after `more` further visits."""
    def lines(self, count: int) -> list[tuple[list[int], float, int, float, float, int | None]]:
        """Return the best `count` root moves, the best first.

        Each has its principal variation, prior, visits, value from -1 to 1, draw probability, and
        plies to a proven mate, which are negative for a loss.
        """

def sparse(boards: Sequence[Board] | Replays) -> dict[str, Any]:
    """Return the evaluator's active inputs, as the flat arrays of `kibitz.inputs.sparse`."""

def sparse_layout(game: str) -> dict[str, Any]:
    """Describe the evaluator's inputs for a game.

    `worths` has each input's initial value in log-odds, and `factors` has the groups with which it
    shares weights in training. `buckets` is the number of output heads.
    """

def prior_examples(game: str, games: _Games) -> dict[str, Any]:
    """Describe the quiet moves in those wanted positions in which a quiet move was played.

    `features` has the number of values of each feature of the move prior, and `one` is the weight
    that makes a move e times as likely. `places` has the index of each move's weight for each
    feature. For each position, `counts` has the number of moves and `played` the index of one.
    """

@final
class Network:
    """An evaluator (NNUE), made from its flattened int16 weights.

    The constructor raises ValueError if the weights do not fit the game. If `plain` is true, the
    network uses no vector instructions.
    """

    #: The fixed-point value of 1.0 in `rows`.
    ONE: ClassVar[int]
    #: The fixed-point value of 1.0 in `heads`.
    HEAD_ONE: ClassVar[int]
    #: The length of a row must be a multiple of this.
    BLOCK: ClassVar[int]

    def __new__(
        cls, game: str, rows: NDArray[np.int16], heads: NDArray[np.int16], plain: bool = False
    ) -> Network: ...
    @property
    def instructions(self) -> str:
        """The instruction set in use, which is "avx512", "avx2", "neon" or "plain"."""
    def log_odds(
        self, active: NDArray[np.uint16], view_ends: NDArray[np.int64], buckets: NDArray[np.int64]
    ) -> NDArray[np.float32]:
        """Return the mover's log-odds in each position, given the arrays from `sparse`."""

@final
class Samples:
    """An evaluator's training positions, stored in runs of up to `RUN` neighbours from one game.

    A `games` argument has the setups, moves and lengths that `Pool` takes, and then a flag for each
    ply that says whether it is wanted. Only the wanted positions that are quiet are kept.
    """

    RUN: ClassVar[int]

    def __new__(cls, game: str) -> Samples: ...
    def add_positions(self, games: _Games) -> NDArray[np.uintp]:
        """Add the positions before the wanted moves, and return the index of each one's ply."""
    def add_choices(
        self, games: _Games, offsets: NDArray[np.int64], favourites: NDArray[np.uint16], seed: int
    ) -> tuple[NDArray[np.uintp], NDArray[np.uint16]]:
        """Add a run for each wanted ply, made of the positions after `RUN` different moves.

        The moves are the ply's `favourites`, which `offsets` locates, and then others at random.
        Return the index of each run's ply, and each sample's move.
        """
    @property
    def bytes(self) -> int:
        """The memory that the samples use."""
    def firsts(self) -> NDArray[np.int64]:
        """Return the index of each run's first sample."""
    def __len__(self) -> int: ...
    def flat(self, runs: NDArray[np.uintp]) -> dict[str, NDArray[np.int16] | NDArray[np.int32]]:
        """Return these runs as flat arrays, for a GPU.

        Each run is filled up to `RUN` samples, and each sample has two deltas: the inputs that
        differ from the sample before it in Black's view, and those in White's. `entries` has the
        inputs of all the deltas, with the sign bit set on those that are removed. `starts` has the
        index at which each delta starts. For each real sample, `movers` has the index of the
        mover's delta, and `buckets` has its output bucket.
        """
    def forward(self, network: Network, runs: NDArray[np.uintp]) -> NDArray[np.float32]:
        """Return the mover's log-odds in each sample of these runs."""
    def backward(
        self,
        network: Network,
        runs: NDArray[np.uintp],
        slopes: NDArray[np.float32],
        rows: NDArray[np.float32],
        heads: NDArray[np.float32],
    ) -> None:
        """Add the weights' gradients to `rows` and `heads`.

        `slopes` has the derivative of the loss for each of `forward`'s results.
        """

@final
class Control:
    """The limits of one alpha-beta search, and its results so far.

    Any thread may use it while the search runs.
    """

    def __new__(cls) -> Control: ...
    def limit(
        self, depth: int | None, nodes: int | None, seconds: float, usual_seconds: float
    ) -> None:
        """Set the limits. Times count from now, and may be infinite.

        `seconds` is a hard limit, and `usual_seconds` is the time for a move of usual difficulty.
        """
    def stop(self) -> None: ...
    def report(
        self,
    ) -> tuple[list[tuple[list[int], tuple[float, int | None]]], int, int, int, float]:
        """Return the lines, the depth, the selective depth, the nodes and the table's fullness.

        Each line has its moves and its score, which is the log-odds and the plies to mate.
        """

@final
class AlphaBeta:
    """An alpha-beta search that keeps its transposition table and histories between calls."""

    def __new__(cls, network: Network, megabytes: int, threads: int) -> AlphaBeta: ...
    def clear(self) -> None:
        """Clear the transposition table and the histories."""
    def parameters(self) -> list[tuple[str, int]]:
        """Return the name and the value of each number that steers the search."""
    def set_parameters(self, values: dict[str, int]) -> None:
        """Change some of the `parameters`. Raise ValueError for an unknown name."""
    def start_sampling(self, interval: int) -> None:
        """Make later searches keep one in every `interval` of the positions that they evaluate."""
    def take_samples(self) -> Samples:
        """Stop keeping positions, and return those that were kept."""
    def search(self, board: Board, only: list[int], lines: int, control: Control) -> None:
        """Search for the best `lines` moves until `control` ends the search.

        If `only` is not empty, it restricts the root's moves. Raise ValueError if there is no move
        to search.
        """
    def play(
        self,
        board: Board,
        record: list[int],
        *,
        nodes: int,
        first_scored: int,
        move_limit: int,
        varied_plies: int,
        seed: int,
        opponent: AlphaBeta | None = None,
    ) -> tuple[list[tuple[str, float, int | None] | None], tuple[str, str] | None]:
        """Play the `record` on `board`, and then play on up to `move_limit` unless that is 0.

        If there is an `opponent`, it plays every second move after the record.
        Return the best move and its score before each ply, and the winner and the ending.
        core/src/search/alphabeta/selfplay.rs describes the options.
        """

@final
class Prover:
    """A proof-number search for a win by checks, or by fours and threes."""

    def __new__(cls, megabytes: int) -> Prover: ...
    def ask(self, board: Board, effort: int) -> list[int] | None:
        """Try up to `effort` moves, and return the main line of the mover's win.

        The list is empty if no win was found, which in rare cases is wrong. None means that there
        is no answer yet, and that another call will continue the search.
        """

@final
class ExactProver:
    """A `Prover` for one position, which never reports "no win" when there is one."""

    def __new__(cls, board: Board, megabytes: int) -> ExactProver: ...
    def ask(self, effort: int) -> list[int] | None:
        """Continue the search for about `effort` moves, and answer as `Prover.ask` does."""
    @property
    def is_full(self) -> bool:
        """Whether the prover is out of memory, so that it will never reach an answer."""

@final
class Syzygy:
    """A set of Syzygy endgame tablebases for chess."""

    def __new__(cls) -> Syzygy: ...
    def add(self, folder: str) -> int:
        """Add the tables in `folder` and return how many there are, or raise OSError."""
    def verdicts(self, board: Board) -> list[tuple[int, int, int]]:
        """Return each legal move with its result and its distance to a capture or pawn move.

        `MoveProbe` in core/src/games/chess/syzygy.rs defines both numbers. The list is empty if the
        tables do not cover the position. A damaged table raises ValueError.
        """

def shortest_win(board: Board, effort: int) -> list[int] | None:
    """Return the mover's shortest win by checks or fours, if `effort` moves suffice to find it.

    The tree search runs the same solver at every leaf.
    """

@final
class Sheet:
    """Collects games, and returns them as the columns of `kibitz.records.table`.

    The core's readers keep variations, marks and other tags only if `whole` is true.
    """

    def __new__(cls, whole: bool = False) -> Sheet: ...
    def __len__(self) -> int: ...
    @staticmethod
    def time_of_day(text: str) -> str | None:
        """Return the time of day that a reader finds in a header's value, as HH:MM:SS."""

    def ambiguous_dates(self) -> int:
        """Count the games whose date could have its day and month either way round."""
    def add(self, draft: Draft) -> None:
        """Add a game that a Python reader has replayed."""
    def read(
        self, format: str, chunks: list[bytes]
    ) -> list[tuple[int, list[tuple[int, int, str, bool]]]]:
        """Add the games in the chunks, and return each chunk's number of games and its faults.

        A fault has the game's index, the line, the reason, and whether the game was kept.
        """
    def columns(self) -> dict[str, Any]: ...
    def advice(self) -> dict[str, Any]:
        """Return the games' advice as flat arrays.

        `scores` is a pair: each entry's score, and each game's number of entries. `counts` has each
        entry's number of `moves` and `shares`.
        """
    def trees(self) -> list[dict[str, Any]]:
        """Return, for each game, the part of its JSON line that is not among the columns."""

def last_packed_game(format: str, data: bytes) -> tuple[int, int]:
    """Return the numbers of bytes and of positions before the game that may go on beyond `data`.

    The format is "hcpe", "hcpe3" or "packed-sfen".
    """

def last_pgn_game(text: str) -> int:
    """Return the offset of a game near the end of `text`, before which all games are whole.

    The result is 0 if there is no such game.
    """

def shogi_foul(board: Board, code: int) -> tuple[bool, int | None]:
    """Return whether an illegal move loses the game, and the mover's king square after it."""

def shogi_verdict(
    word: str, board: Board, is_left_out: bool = False
) -> tuple[str | None, str | None]:
    """Return the winner and the ending that a CSA ending word gives.

    `is_left_out` says that the word follows one more move, which is not on the board.
    """

def shogi_remark(line: str) -> tuple[float | None, str | None] | None:
    """Return the score and the mark in one line of a comment, or None if the line is prose."""

def parse_rank(text: str) -> tuple[str, int, int, int] | None:
    """Parse a kyu or dan rank, or return None if the text is not one.

    The result has the rank's usual spelling, and its typical, lowest and highest ratings.
    """

def is_professional(event: str | None, site: str | None, rank: str | None) -> bool:
    """Return whether a shogi player is a professional, whose rank is not on the amateurs' scale."""

def rating_in_name(name: str) -> int | None:
    """Return the number in a player's name that a reader would take for a rating, if any."""
