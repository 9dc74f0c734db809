"""Stockfish's first impression of the quiet positions in chess games, and of a few moves in each.

`generate` asks an engine about each position and waits for the answer. Stockfish can be given
thousands at once, and at depth 1 a move's score is little more than its evaluation of the position
after it. One more move costs a fifth of one more position.
"""

import re
import subprocess
from tempfile import TemporaryFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kibitz._core import MATE, Board, Samples
from kibitz.data import columns
from kibitz.data.advised import Advised
from kibitz.data.positions import games_for_core
from kibitz.games import GAMES
from kibitz.records.advice import SOFTNESS
from kibitz.records.table import lengths, numbers, ragged, replace, without

#: Version 15.1 has smaller centipawns than those that scored Lichess's games.
SCALE = 1.75
#: Earlier positions are nearly all repeats.
FIRST_PLY = 6
_ANSWER = re.compile(rb"score (cp|mate) (-?\d+) .* pv (\w+)")


def labelled(table: pa.Table) -> pa.Table:
    """Its `evals` and its `advice` are Stockfish's, and so it is no teacher's own game."""
    played, plies = numbers(pc.list_flatten(table["moves"])), lengths(table["moves"])
    advised = Advised(table)
    is_given = advised.is_self_play.repeat(plies) & np.isnan(advised.scores)
    games = *games_for_core(table), (columns.ply_numbers(table) >= FIRST_PLY) & ~is_given
    choices, offered = Samples("chess").add_choices(games, np.arange(len(played) + 1), played, 0)
    counts = np.zeros(len(played), int)
    counts[Samples("chess").add_positions(games) - 1] = 1
    counts[choices] = Samples.RUN
    owners = np.repeat(np.arange(len(played)), counts)
    moves, is_choice = played[owners], counts[owners] > 1
    moves[is_choice] = offered
    scores = _scores(table, counts, moves)

    evals, is_played = np.full(len(played), np.nan, np.float32), moves == played[owners]
    evals[counts > 0] = scores[is_played]
    evals[columns.black_moves(table)] *= -1
    advice = _advice(counts > 1, moves[is_choice], scores[is_choice])
    table = replace(without(table, "event"), "evals", ragged(evals, plies))
    return replace(table, "advice", ragged(advice, plies))


def _advice(has_any: np.ndarray, moves: np.ndarray, scores: np.ndarray) -> pa.StructArray:
    moves, scores = (each.reshape(-1, Samples.RUN) for each in (moves, scores))
    order = np.argsort(-scores)
    moves, scores = (np.take_along_axis(each, order, 1) for each in (moves, scores))
    leads = (scores - scores[:, :1]) / GAMES["chess"].score_scale
    weights = np.exp((leads / SOFTNESS).clip(-80))
    shares = (weights / weights.sum(1, keepdims=True)).astype(np.float32)
    fields = [ragged(each.ravel(), Samples.RUN * has_any) for each in (moves, shares)]
    return pa.StructArray.from_arrays(
        [np.full(len(has_any), np.nan, np.float32), *fields], ["score", "moves", "shares"]
    )


def _scores(table: pa.Table, counts: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """For the mover, of so many of the `moves` at each ply."""
    lines, texts = [f"setoption name MultiPV value {Samples.RUN}"], []
    sizes, codes = iter(counts.tolist()), moves.tolist()
    games = (table[name].to_pylist() for name in ("start", "rules", "moves"))
    for start, rules, played in zip(*games, strict=True):
        board = Board("chess", start, rules)
        lines.append(f"setoption name UCI_Chess960 value {str(rules == 'chess960').lower()}")
        for move in played:
            if size := next(sizes):
                texts += (own := list(map(board.text, codes[len(texts) : len(texts) + size])))
                # The count of fifty moves would fade the score, and no input shows it.
                fen = board.position().rsplit(" ", 2)[0]
                lines.append(f"position fen {fen}\ngo depth 1 searchmoves {' '.join(own)}")
            board.play(move)
    # An option waits for the search before it, which the end of the input would cut short.
    found = _ANSWER.findall(_answers("\n".join([*lines, "setoption name Hash value 1", ""])))
    values = np.array(
        [int(v) * SCALE if k == b"cp" else MATE * np.sign(int(v)) for k, v, _ in found]
    )
    owners, scores = np.repeat(np.arange(len(counts)), counts), np.empty(len(moves), np.float32)
    asked, answered = (
        np.lexsort([np.array(each, "S8").view(np.uint64), owners])
        for each in (texts, [move for _, _, move in found])
    )
    scores[asked] = values[answered].round()
    return scores


def _answers(questions: str) -> bytes:
    """Through a file, since a pipe would wake this process for every line."""
    with TemporaryFile() as answers:
        subprocess.run(["stockfish"], input=questions.encode(), stdout=answers, check=True)
        answers.seek(0)
        return answers.read()
