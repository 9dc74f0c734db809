"""Fits a move prior, which tells alpha-beta search which quiet moves to try first.

uv run tools/move_priors.py CORPUS GAME

The prior is a softmax regression on features of the quiet moves, which the game's
`position/prior.rs` in the core defines. It learns to predict the quiet moves that were played in
the training games. The weights are written beside that file, and the next build includes them.
"""

import argparse
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import torch
from stages import training_games

from kibitz._core import prior_examples
from kibitz.data.positions import games_for_core

GAMES_FOLDER = Path(__file__).parent.parent / "core" / "src" / "games"
#: These patterns match each game's training files.
RECORDS = {
    "chess": ("masters-*", "lichess-2026-strong*", "lichess-player-carlsen*"),
    "shogi": ("*",),
    "gomoku": ("gomocup-*",),
}
_VALIDATION_GAMES = 500
#: A step learns from about this share of the positions of this many games.
_GAMES_PER_STEP, _SHARE = 100, 0.15
_STEPS = 1200
_LEARNING_RATE = 0.04
#: The pull of each weight towards 0, which keeps those of rare features small.
_DECAY = 2e-5


class Examples(NamedTuple):
    """Some positions, each with its quiet moves."""

    #: [moves, features] The places of each move's weights.
    places: np.ndarray
    #: [positions] The number of moves, and the indices of the first move and of the one played.
    counts: np.ndarray
    firsts: np.ndarray
    played: np.ndarray

    @classmethod
    def of(cls, found: dict) -> Self:
        counts, places = found["counts"], found["places"].reshape(-1, len(found["features"]))
        firsts = np.cumsum(counts) - counts
        return cls(places.astype(np.intp), counts, firsts, firsts + found["played"])

    def chances(self, weights: np.ndarray) -> np.ndarray:
        """Return the probability of each move."""
        odds = np.exp(weights[self.places] @ np.ones(self.places.shape[1], np.float32))
        return odds / np.add.reduceat(odds, self.firsts).repeat(self.counts)

    def gradient(self, weights: np.ndarray) -> np.ndarray:
        """Return the gradient of the mean log loss."""
        slopes = self.chances(weights).astype(float)
        slopes[self.played] -= 1
        sums = np.bincount(self.places.ravel(), slopes.repeat(self.places.shape[1]), len(weights))
        return (sums / len(self.counts)).astype(np.float32)

    def described(self, weights: np.ndarray) -> str:
        chances = self.chances(weights)
        own = chances[self.played]
        is_first = own >= np.maximum.reduceat(chances, self.firsts)
        counts = self.counts
        return (
            f"In {len(own):,} validation positions, the quiet move that was played is the prior's "
            f"first in {is_first.mean():.1%}, with a log loss of {-np.log(own).mean():.3f}. "
            f"A random order has {np.mean(1 / counts):.1%} and {np.log(counts).mean():.3f}."
        )


def fitted(game: str, table: pa.Table) -> np.ndarray:
    """Return the weights as the core takes them, and print how well they predict."""
    random = np.random.default_rng(0)

    def drawn(games: np.ndarray, share: float) -> dict:
        setups, moves, lengths = games_for_core(table.take(games))
        return prior_examples(game, (setups, moves, lengths, random.random(len(moves)) < share))

    validation, training = np.split(random.permutation(len(table)), [_VALIDATION_GAMES])
    held = drawn(validation, 1)
    weights = torch.zeros(sum(held["features"]))
    optimiser = torch.optim.Adam([weights], _LEARNING_RATE, weight_decay=_DECAY)
    rates = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, _STEPS)
    for _ in range(_STEPS):
        batch = Examples.of(drawn(random.choice(training, _GAMES_PER_STEP), _SHARE))
        weights.grad = torch.from_numpy(batch.gradient(weights.numpy()))
        optimiser.step()
        rates.step()
    whole = (weights.numpy() * held["one"]).round().clip(-127, 127)
    print(Examples.of(held).described(whole / held["one"]))
    return whole.astype(np.int8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("game", choices=RECORDS)
    options = parser.parse_args()
    game, folder = options.game, options.corpus / options.game
    table = pa.concat_tables(training_games(folder, (f"train/{each}" for each in RECORDS[game])))
    table = table.select(["start", "rules", "size", "moves"]).combine_chunks()
    fitted(game, table).tofile(GAMES_FOLDER / game / "position" / "prior.bin")


if __name__ == "__main__":
    main()
