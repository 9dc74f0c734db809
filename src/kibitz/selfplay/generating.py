"""Writes a dataset of games in which every position has a teacher's score and best moves."""

import hashlib
import logging
import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from kibitz._core import Board
from kibitz.arena import openings as opening_boards
from kibitz.arena.conditions import check_ranges, empty_board
from kibitz.data.dataset import Dataset
from kibitz.data.digest import content_bytes
from kibitz.data.filters import Filters
from kibitz.data.positions import COLUMNS
from kibitz.data.preparing import DATASET, as_dataset, prepare
from kibitz.errors import KibitzError, check_seed
from kibitz.files import StrPath, open_output
from kibitz.model.model import Model
from kibitz.play.alphabeta import AlphaBetaPlayer
from kibitz.play.turn import Limits
from kibitz.protocols.players import (
    PlayerLike,
    files_of,
    model_of,
    model_with_options,
    split_options,
)
from kibitz.records.advice import SELF_PLAY
from kibitz.records.record import COLOURS, Record, record_of, records_of
from kibitz.records.sources import Paths, expand
from kibitz.selfplay.alphabeta import USUAL_NODES, AlphaBetaPlan
from kibitz.selfplay.cluster import pool_at
from kibitz.selfplay.journal import JOURNAL, Journal
from kibitz.selfplay.teacher import PlayerPlan
from kibitz.selfplay.worker import GameJob
from kibitz.words import counted

log = logging.getLogger(__name__)

_USUAL_GAMES = 100


@dataclass(frozen=True)
class Generated:
    """What `generate` has made.

    Attributes:
        games: The number of games.
        positions: The number of positions in them.
        seconds: The time that they took, including that before the run was resumed.
        spent: The share of the run that is done, from 0 to 1.
        interrupted: Whether Ctrl-C ended the run.
        output: The path where the dataset was written. An interrupted run writes beside any
            finished dataset.
    """

    games: int
    positions: int
    seconds: float
    spent: float
    interrupted: bool = False
    output: str | None = None

    def as_dict(self) -> dict[str, Any]:
        """Return the document that `kibitz generate --json` prints."""
        return asdict(self)


def generate(
    player: PlayerLike,
    output: StrPath,
    *,
    games: int | None = None,
    minutes: float | None = None,
    label: Paths | None = None,
    game: str | None = None,
    rules: str | None = None,
    size: int | None = None,
    movetime: float | None = None,
    nodes: int | None = None,
    lines: int = 4,
    openings: Paths | None = None,
    opening_plies: int | None = None,
    parallel: int | None = None,
    ray: str | None = None,
    seed: int = 0,
    on_progress: Callable[[Generated], None] | None = None,
) -> Generated:
    """Have a player play itself, and write the games as a dataset with its scores and best moves.

    Ctrl-C writes the games so far, beside `output` if a finished dataset is there. A run that was
    stopped or killed resumes when it is started again.

    Args:
        player: The teacher, which is a model or an engine such as `"cmd:stockfish"`, given as for
            `match`.
        output: The folder of the dataset to write.
        games: The number of games to stop at. With neither this nor `minutes`, it is 100, or all
            the games of `label`.
        minutes: The time after which no new game begins.
        label: Records to score in a random order, in place of playing new games.
        game: "chess", "shogi" or "gomoku", if the player is not a model.
        rules: The rules, by default the model's.
        size: The size of a gomoku board, by default the model's.
        movetime: The seconds for each move.
        nodes: How many positions to search for each move, unless the player has its own limit.
        lines: How many best moves to ask an outside engine for. With 0, only scores are kept.
        openings: Records whose openings the games begin with. By default, openings are sampled.
        opening_plies: The length of each opening. By default it is six plies, but a record with no
            result is used whole.
        parallel: The number of workers, by default one for each core.
        ray: The address of a Ray cluster to work on, or "auto".
        seed: The seed of the openings and of the player's random choices.
        on_progress: A function that is called with the totals so far after each game.

    Returns:
        The size of the dataset, and where it was written.

    Raises:
        KibitzError: If the settings or the records cannot be used, the player keeps failing, or the
            unfinished games of another run are in the way.
    """
    check_ranges(
        games=games,
        minutes=minutes,
        movetime=movetime,
        nodes=nodes,
        lines=lines,
        opening_plies=opening_plies,
        parallel=parallel,
    )
    check_seed(seed)
    if label and (openings or opening_plies is not None):
        raise KibitzError("--label follows the records' own moves, so it takes no openings.")
    folder = Path(output).absolute()
    journal_path = folder.parent / f"{folder.name}.unfinished"
    paths = expand(given) if (given := label or openings) else []
    model, max_games = model_of(player), games or (None if minutes or label else _USUAL_GAMES)
    name = Path(model.name).stem if model else str(player).removeprefix("cmd:")

    with ExitStack() as stack:
        reads = [*paths, *files_of(player)]
        saved = stack.enter_context(open_output(output, DATASET, reads))
        stack.enter_context(open_output(journal_path, JOURNAL, reads))
        if label:
            filters = Filters(game=game or (model.game if model else None), rules=rules, size=size)
            dataset = stack.enter_context(as_dataset(paths, filters))
            first, max_games = (
                next(_games_of(dataset)),
                min(max_games or dataset.games, dataset.games),
            )
            empty = empty_board([player], first.game, rules, first.size)
            jobs: Iterator[GameJob] = (
                GameJob(*each, plays_on=False) for each in enumerate(_games_of(dataset))
            )
            source: object = _fingerprint(dataset)
        else:
            empty, source = empty_board([player], game, rules, size), (str(openings), opening_plies)
            jobs = own_games(name, _starts(model, empty, paths, opening_plies, seed))
        text = split_options(str(player))[1] if model else str(player)
        limits = Limits(nodes, movetime, overhead=0)
        plan = PlayerPlan(
            text, model.file if model else None, _as_record(name, empty), limits, lines
        )
        weights = model and hashlib.sha256(model.file.weights).hexdigest()
        journal = Journal(journal_path, (replace(plan, model=None), weights, source, seed))
        if journal.numbers:
            log.info(f"Resuming after {counted(len(journal.numbers), 'game')}.")
        seconds, is_interrupted = 60 * (minutes or math.inf), False

        def so_far() -> Generated:
            spent = max(len(journal.numbers) / (max_games or math.inf), journal.seconds / seconds)
            return Generated(
                len(journal.numbers), journal.positions, journal.seconds, min(spent, 1)
            )

        try:
            journal.fill(
                stack.enter_context(pool_at(ray, parallel)),
                _in_the_core(model, plan) or plan,
                islice(jobs, max_games),
                seconds,
                seed,
                lambda: on_progress(so_far()) if on_progress else None,
            )
        except KeyboardInterrupt:
            if not journal.numbers:
                raise
            is_interrupted = True
        saved.is_finished = not is_interrupted
        prepared = prepare(journal.path, saved)
        if not is_interrupted:
            journal.path.unlink()
    return replace(
        so_far(),
        games=prepared.games,
        positions=prepared.positions,
        interrupted=is_interrupted,
        output=str(saved.saved),
    )


def _in_the_core(model: Model | None, plan: PlayerPlan) -> AlphaBetaPlan | None:
    """Return a faster plan if the player is an evaluator that is limited only by nodes."""
    if not (model and model.is_evaluator) or plan.limits.is_timed:
        return None
    player = model_with_options(model, plan.text, is_limited=True)
    if not isinstance(player, AlphaBetaPlayer) or player.depth:
        return None
    nodes = player.nodes or plan.limits.nodes or USUAL_NODES
    return AlphaBetaPlan(model.game, model.file.weights, nodes, has_moves=plan.lines > 0)


def own_games(name: str, starts: Iterator[Board]) -> Iterator[GameJob]:
    """Yield a job for each opening in `starts`, which the player `name` is to play to the end."""
    return (
        GameJob(number, _as_record(name, each), plays_on=True) for number, each in enumerate(starts)
    )


def _games_of(dataset: Dataset) -> Iterator[Record]:
    for table in dataset.read():
        yield from records_of(table)


def _fingerprint(dataset: Dataset) -> str:
    """Return a hash of the games, which changes if their moves, results or ratings do."""
    digest = hashlib.sha256()
    for table in dataset.read():
        for name in COLUMNS:
            digest.update(content_bytes(table[name].combine_chunks()))
    return digest.hexdigest()


def _as_record(name: str, board: Board) -> Record:
    return record_of(board, players=dict.fromkeys(COLOURS, name), event=SELF_PLAY)


def _starts(
    model: Model | None, empty: Board, openings: Paths | None, plies: int | None, seed: int
) -> Iterator[Board]:
    """Return the boards that games begin from: those of `openings`, or else sampled ones."""
    random = np.random.default_rng(seed)
    if openings:
        return opening_boards.from_records(openings, empty, plies, None, random)
    return opening_boards.sampled([model], empty, plies, random)
