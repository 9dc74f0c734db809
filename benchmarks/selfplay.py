"""Measures what `kibitz improve` gains, by fresh matches at fixed numbers of nodes.

uv run benchmarks/selfplay.py FOLDER [nothing] [bundled] [chess] [shogi] [--yaneuraou PATH]

The first two parts train imitators in freestyle gomoku, and the others train evaluators. FOLDER
gets the networks and their curves. The seed is 0. Debian's `stockfish` must be on the PATH.
"""

import argparse
import logging
import shutil
from functools import partial
from pathlib import Path

from evaluators import YANEURAOU_OPTIONS
from strength import play

import kibitz
from kibitz.cli import views

NODES = 64
#: An evaluator searches this many nodes a move, and meets its peer at each of `PEER_NODES`.
EVALUATOR_NODES = 10_000
PEER_NODES = (1000, 10_000)


def nothing(folder: Path, minutes: float = 15, early_minutes: float = 3) -> None:
    """Learn 9x9 gomoku from nothing, and play the result against random and an early network."""
    final, early = folder / "nine.kibitz", folder / "nine-early.kibitz"

    def keep_early(spent: float) -> None:
        """Copy the first model after `early_minutes`, which comes later on a slow machine."""
        if spent * minutes >= early_minutes and final.exists() and not early.exists():
            shutil.copy(final, early)

    kibitz.improve(
        None,
        final,
        game="gomoku",
        size=9,
        minutes=minutes,
        curves=folder / "nine.png",
        on_progress=keep_early,
    )
    player = f"{final},nodes={NODES}"
    print("Against random:", views.match(kibitz.match(player, "random", games=100)), flush=True)
    play("gomoku", player, f"{early},nodes={NODES}", games=200, size=9)


def bundled(folder: Path, minutes: float = 30) -> None:
    """Improve the bundled model, and play the result against the original."""
    final = folder / "improved.kibitz"
    kibitz.improve(
        "gomoku", final, rules="freestyle", minutes=minutes, curves=folder / "improved.png"
    )
    play("gomoku", f"{final},nodes={NODES}", f"gomoku,nodes={NODES}", games=400)


def evaluator(game: str, peer: str, folder: Path, minutes: float = 60) -> None:
    """Learn an evaluator from nothing with one worker, and play it against the engine `peer`.

    An evaluator that is already in `folder` is not trained again.
    """
    if not (final := folder / f"{game}-zero.kibitz").exists():
        curves = final.with_suffix(".png")
        kibitz.improve(
            None, final, game=game, arch="nnue", minutes=minutes, parallel=1, curves=curves
        )
    for nodes in PEER_NODES:
        players = f"{final},nodes={EVALUATOR_NODES}", f"cmd:{peer},nodes={nodes}"
        result = kibitz.match(*players, game=game, games=200, opening_plies=8, adjudicate=True)
        print(" against ".join(players) + ":", views.match(result), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=["nothing", "bundled", "chess", "shogi"])
    parser.add_argument("--yaneuraou", help="the full path of YaneuraOu, with its K-P network")
    options = parser.parse_args()
    if "shogi" in options.parts and not options.yaneuraou:
        parser.error("The shogi part needs --yaneuraou.")
    parts = {
        "nothing": nothing,
        "bundled": bundled,
        "chess": partial(evaluator, "chess", "stockfish"),
        "shogi": partial(evaluator, "shogi", f"{options.yaneuraou},{YANEURAOU_OPTIONS}"),
    }
    logging.basicConfig(format="%(message)s")
    logging.getLogger("kibitz").setLevel(logging.INFO)
    options.folder.mkdir(exist_ok=True)
    for part in options.parts:
        parts[part](options.folder)
