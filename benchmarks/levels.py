"""What a chess level's moves throw away, beside those of Lichess players of the same rating.

uv run benchmarks/levels.py CORPUS [RATING...] [--speed SPEED]

Both move in the same positions and with the same clocks, and Stockfish judges.
"""

import argparse
import shutil
from itertools import islice
from pathlib import Path

import chess
import chess.engine
import numpy as np

import kibitz
from kibitz._core import Board
from kibitz.analysis.people import circumstances_in
from kibitz.games import GAMES
from kibitz.play.turn import Limits, Turn
from kibitz.protocols.players import own_player
from kibitz.time_control import TimeControl

GAMES_A_RATING, EVERY, FIRST_PLY, WITHIN = 400, 15, 10, 100
LIMIT = chess.engine.Limit(nodes=4000)


def score_after(judge: chess.engine.SimpleEngine, moves: list[str]) -> float:
    """Expected, for whoever made the last move."""
    board = chess.Board()
    for move in moves:
        board.push_uci(move)
    score = judge.analyse(board, LIMIT, game=object())["score"].pov(not board.turn)
    return 1 / (1 + np.exp(-score.score(mate_score=5000) / GAMES["chess"].score_scale))


def turn_of(game: kibitz.Record, board: Board) -> Turn:
    """A clock that is not on record counts as half spent."""
    control = TimeControl.parse(game.time_control)
    own, other = (each or control.base / 2 for each in circumstances_in(game)[board.ply][2:4])
    limits = Limits(clock=own, increment=control.increment, overhead=0)
    return Turn(board, limits, other_clock=other, control=control)


def compare(judge: chess.engine.SimpleEngine, records: Path, rating: int, speed: str) -> None:
    filters = kibitz.Filters(ratings=(rating - WITHIN, rating + WITHIN), speed=speed)
    games = (each for each in kibitz.read(records, filters=filters) if not each.start)
    games = (each for each in games if TimeControl.parse(each.time_control))
    player = own_player(f"chess,rating={rating}").inner
    random, losses = np.random.default_rng(0), []
    for game in islice(games, GAMES_A_RATING):
        for ply in range(FIRST_PLY + random.integers(EVERY), len(game.moves), EVERY):
            board, before = GAMES["chess"].board(game.moves[:ply]), game.moves[:ply]
            player.new_game()
            moves = game.moves[ply], board.text(player.think(turn_of(game, board), random).move)
            scores = {move: score_after(judge, [*before, move]) for move in set(moves)}
            best = max(1 - score_after(judge, before), *scores.values())
            losses.append([best - scores[move] for move in moves])
    theirs, ours = 100 * np.mean(losses, 0)
    error = 196 * np.std(np.diff(losses)) / np.sqrt(len(losses))
    print(
        f"{rating}: people lose {theirs:.2f} points a move, and the level {ours:.2f} "
        f"(a difference of {ours - theirs:+.2f} ± {error:.2f}, in {len(losses):,} positions).",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("ratings", nargs="*", type=int, default=[1000, 1400, 1800, 2200])
    parser.add_argument("--speed", default="rapid")
    options = parser.parse_args()
    program = shutil.which("stockfish") or "/usr/games/stockfish"
    with chess.engine.SimpleEngine.popen_uci(program) as stockfish:
        stockfish.configure({"Hash": 1})
        for each in options.ratings:
            compare(stockfish, options.corpus / "chess/train/lichess-*", each, options.speed)
