"""How a review's labels agree with the %eval comments of Lichess games, and what it costs.

uv run benchmarks/reviews.py CORPUS [--games N] [--judge PLAYER]
"""

import argparse
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, pairwise
from pathlib import Path

import kibitz
from kibitz.games import GAMES
from kibitz.machine import usable_cores

GRAVE, REAL = 0.3, 0.1


def losses(game: kibitz.Record) -> dict[int, float]:
    """By ply: the expected score that the comments say each move lost."""
    scores = [None if each is None else GAMES["chess"].value(each) / 2 for each in game.evals]
    return {
        ply: (before - after) * (1 if ply % 2 else -1)
        for ply, (before, after) in enumerate(pairwise(scores), 2)
        if before is not None and after is not None
    }


def labelled(reviews: Sequence[kibitz.Review]) -> list[tuple[str | None, float]]:
    return [
        (review.moves[ply - 1].label, loss)
        for review in reviews
        for ply, loss in losses(review.record).items()
    ]


def share(hits: list[bool]) -> str:
    mean = sum(hits) / len(hits)
    return f"{mean:.1%} ± {1.96 * (mean * (1 - mean) / len(hits)) ** 0.5:.1%} of {len(hits):,}"


def measure(games: list[kibitz.Record], judge: str | None) -> None:
    def timed(game: kibitz.Record) -> tuple[kibitz.Review, float]:
        began = time.monotonic()
        return kibitz.review(game, judge=judge), time.monotonic() - began

    with ThreadPoolExecutor(usable_cores()) as pool:
        reviews, seconds = zip(*pool.map(timed, games), strict=True)
    pairs = labelled(reviews)
    found = [label in ("mistake", "blunder") for label, loss in pairs if loss >= GRAVE]
    # The first games had a say in the threshold for a blunder.
    unseen = labelled(reviews[len(reviews) // 2 :])
    real = [loss >= REAL for label, loss in unseen if label == "blunder"]
    print(
        f"{judge or 'The default judge'}, in {len(games)} games:\n"
        f"  Moves that lose {GRAVE}, labelled mistake or blunder: {share(found)}\n"
        f"  Its blunders that lose {REAL}, in the later half: {share(real)}\n"
        f"  All moves that lose {REAL}: {share([loss >= REAL for _, loss in pairs])}\n"
        f"  80 plies take {80 * sum(seconds) / sum(len(each.moves) for each in games):.1f} s.",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--judge")
    options = parser.parse_args()
    records = (each for each in kibitz.read(options.corpus / "chess/review") if not each.start)
    first = list(islice(records, options.games))
    for each in ("chess,mode=value", options.judge):
        measure(first, each)
