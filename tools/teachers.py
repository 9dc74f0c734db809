"""Scores the positions of many games with an outside engine, to train the bundled models on.

`generate` asks an engine about each position and waits for the answer. These engines can be given
thousands at once. GPS Shogi tells its evaluation with no search at all.
"""

import re
import subprocess
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kibitz._core import MATE, Board, Samples
from kibitz.data import columns
from kibitz.data.advised import EngineLabels
from kibitz.data.positions import games_for_core
from kibitz.games import GAMES
from kibitz.records.advice import ADVICE_TEMPERATURE
from kibitz.records.table import lengths, numbers, ragged, replace, without

#: Earlier positions are nearly all repeats.
FIRST_PLY = 6
#: GPS Shogi prints its evaluation for Black, and then the value of a pawn.
_EVALUATION = re.compile(rb"answer eval (-?\d+) (\d+)")
_USI_SCORE = re.compile(rb"score (cp|mate) (\S+)")
_YANEURAOU_OPTIONS = {"Threads": 1, "BookFile": "no_book", "USI_Hash": 1, "PvInterval": 99_999}

#: Positions to score, each with some of its moves. A board is valid only until the next is taken.
Questions = Iterator[tuple[Board, list[int]]]


def labelled_by_gps_shogi(table: pa.Table) -> pa.Table:
    """Return the games with GPS Shogi's `evals` and `advice`, not marked as self-play."""
    game = table["game"][0].as_py()
    played, plies = numbers(pc.list_flatten(table["moves"])), lengths(table["moves"])
    advised = EngineLabels(table)
    is_given = advised.is_self_play.repeat(plies) & np.isnan(advised.scores)
    games = *games_for_core(table), (columns.ply_numbers(table) >= FIRST_PLY) & ~is_given
    choices, offered = Samples(game).add_choices(games, np.arange(len(played) + 1), played, 0)
    counts = np.zeros(len(played), int)
    counts[Samples(game).add_positions(games) - 1] = 1
    counts[choices] = Samples.RUN
    owners = np.repeat(np.arange(len(played)), counts)
    moves, is_choice = played[owners], counts[owners] > 1
    moves[is_choice] = offered
    scores = _gps_shogi(_questions(table, counts, moves))

    evals, is_played = np.full(len(played), np.nan, np.float32), moves == played[owners]
    evals[counts > 0] = scores[is_played]
    evals[columns.black_moves(table) != (GAMES[game].first == "black")] *= -1
    advice = _advice(game, counts > 1, moves[is_choice], scores[is_choice])
    table = replace(without(table, "event"), "evals", ragged(evals, plies))
    return replace(table, "advice", ragged(advice, plies))


def _advice(
    game: str, has_any: np.ndarray, moves: np.ndarray, scores: np.ndarray
) -> pa.StructArray:
    """Return the `advice` column, in which each choice's moves have shares by their scores."""
    moves, scores = (each.reshape(-1, Samples.RUN) for each in (moves, scores))
    order = np.argsort(-scores)
    moves, scores = (np.take_along_axis(each, order, 1) for each in (moves, scores))
    leads = (scores - scores[:, :1]) / GAMES[game].score_scale
    weights = np.exp((leads / ADVICE_TEMPERATURE).clip(-80))
    shares = (weights / weights.sum(1, keepdims=True)).astype(np.float32)
    fields = [ragged(each.ravel(), Samples.RUN * has_any) for each in (moves, shares)]
    return pa.StructArray.from_arrays(
        [np.full(len(has_any), np.nan, np.float32), *fields], ["score", "moves", "shares"]
    )


def _questions(table: pa.Table, counts: np.ndarray, moves: np.ndarray) -> Questions:
    """Yield each position with the next `counts[ply]` of the `moves`, unless that count is 0."""
    sizes, codes = iter(counts.tolist()), iter(moves.tolist())
    games = (table[name].to_pylist() for name in ("game", "start", "rules", "moves"))
    for game, start, rules, played in zip(*games, strict=True):
        board = Board(game, start, rules)
        for move in played:
            if size := next(sizes):
                yield board, list(islice(codes, size))
            board.play(move)


def _gps_shogi(questions: Questions) -> np.ndarray:
    """Return GPS Shogi's static evaluation after each move, in centipawns for the mover."""
    lines, signs = ["usi", "isready"], []
    for board, moves in questions:
        position = f"position sfen {board.position()} moves"
        lines += (f"{position} {board.text(move)}\nquery eval" for move in moves)
        signs += [1 if board.turn == "black" else -1] * len(moves)
    found = _EVALUATION.findall(_answers(["gpsusi", "-N1"], [*lines, "quit"]))
    values, pawns = np.array(found, np.float32).T
    return (100 * values / pawns * signs).round().astype(np.float32)


def yaneuraou(program: Path, nodes: int, table: pa.Table) -> np.ndarray:
    """Return YaneuraOu's score of the position before each ply of `table`, for the mover.

    The positions are searched from last to first, so that the hash table already holds what the
    engine found later in the same game. A position that recurs is searched once.
    """
    positions = []
    for start, moves in zip(table["start"].to_pylist(), table["moves"].to_pylist(), strict=True):
        board = Board("shogi", start)
        for move in moves:
            positions.append(board.position())
            board.play(move)
    distinct = list(dict.fromkeys(reversed(positions)))
    lines = [
        "usi",
        *(f"setoption name {name} value {value}" for name, value in _YANEURAOU_OPTIONS.items()),
        "isready",
        *(f"position sfen {position}\ngo nodes {nodes}" for position in distinct),
        # Each search waits for the one before it, and `quit` cuts only this spare one short.
        "go depth 1",
        "quit",
    ]
    searches = _answers([str(program.resolve())], lines, program.parent).split(b"bestmove")
    scores = dict(zip(distinct, map(_last_score, searches), strict=False))
    return np.array([scores[position] for position in positions], np.float32)


def _last_score(search: bytes) -> float:
    """Return the last score that a USI search printed, or NaN if it printed none."""
    if not (found := _USI_SCORE.findall(search)):
        return np.nan
    kind, value = found[-1]
    if kind == b"cp":
        return int(value)
    return -MATE if value.startswith(b"-") else MATE


def _answers(command: list[str], lines: list[str], folder: Path | None = None) -> bytes:
    """Run an engine in `folder`, send it `lines`, and return everything that it prints.

    The output goes to a file, since a pipe would wake this process for every line.
    """
    with TemporaryFile() as answers:
        questions = "\n".join([*lines, ""]).encode()
        subprocess.run(command, input=questions, stdout=answers, cwd=folder, check=True)
        answers.seek(0)
        return answers.read()
