"""The two ways in which `improve` plays and trains: by tree search, or by alpha-beta search."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np

from kibitz._core import Board
from kibitz.arena import openings
from kibitz.model.evaluator import NNUE
from kibitz.model.model import Model
from kibitz.play.alphabeta import AlphaBetaPlayer
from kibitz.selfplay.alphabeta import AlphaBetaPlan
from kibitz.selfplay.gumbel import GumbelPlan, GumbelPlayer
from kibitz.training.planning.torch_plan import fine_tuning_scale

#: Keyword arguments for `train`.
TrainArguments = dict[str, Any]


@dataclass
class TreeSearch:
    """Improves a policy and value network by Gumbel search."""

    USUAL_NODES = 16
    MAX_NODES = 10_000
    #: How many games of a match one thread plays side by side.
    MATCH_BOARDS = 10
    #: Whether each round's training starts from the run's given model, or from nothing if there is
    #: none. Otherwise it starts from the last round's network, even if that was not accepted.
    RESTARTS = False
    _OPENING_PLIES = 4
    #: How often a position is learnt from, over the rounds that replay it.
    _USES = 3
    #: Scores count for much more than results, because hindsight has blended the result into them.
    _SCORE_WEIGHT = 12

    empty: Board
    nodes: int

    def plan(self, best: Model | None) -> GumbelPlan:
        return GumbelPlan(best.file if best else None, self.nodes)

    def player(self, model: Model) -> GumbelPlayer:
        return GumbelPlayer("", model.on_one_thread, self.nodes)

    def starts(self, model: Model | None, random: np.random.Generator) -> Iterator[Board]:
        """Return endless openings sampled from the model, or empty boards if there is none."""
        if not model:
            return repeat(self.empty)
        return openings.sampled([model], self.empty, self._OPENING_PLIES, random)

    def training(self, last: Model | None, positions: list[int]) -> TrainArguments:
        """Return the arguments for training the next network, which starts from `last`.

        `positions` counts those of each round that is trained on, with the new round last.
        """
        options: TrainArguments = {
            "samples": self._USES * positions[-1],
            "score_weight": self._SCORE_WEIGHT,
        }
        if not last:
            return options | {"blocks": 2, "channels": 24}
        if last.file.manifest.architecture.name != "default":
            return options
        # A search's targets are far less noisy than records, so the usual cut in the rate for
        # fine-tuning is undone. The rate still falls with the rounds, since at a steady rate a
        # round would wipe out as much of the earlier ones as it adds.
        return options | {
            "lr_scale": 1 / fine_tuning_scale(sum(positions)) / math.sqrt(len(positions))
        }


@dataclass
class AlphaBetaSearch:
    """Improves an evaluator by alpha-beta search."""

    #: This few nodes let one core play over 100,000 games in an hour.
    USUAL_NODES = 300
    MAX_NODES = 1_000_000
    MATCH_BOARDS = 1
    #: An evaluator that is trained on round after round soon stops improving, and loses to a new
    #: one that learns from the same games. It trains so quickly that it can afford to start again.
    RESTARTS = True
    _RANDOM_PLIES = 4
    #: The passes through the replayed games, for a new network and for a trained one.
    _NEW_EPOCHS, _EPOCHS = 5, 3

    empty: Board
    nodes: int

    def plan(self, best: Model | None) -> AlphaBetaPlan:
        return AlphaBetaPlan(self.empty.game, best.file.weights if best else None, self.nodes)

    def player(self, model: Model) -> AlphaBetaPlayer:
        return AlphaBetaPlayer("", model, self.nodes, megabytes=4)

    def starts(self, model: Model | None, random: np.random.Generator) -> Iterator[Board]:
        """Yield openings of random moves, which need no model and lead where a search also goes."""
        while True:
            board = self.empty.copy()
            for _ in range(self._RANDOM_PLIES + random.integers(self._RANDOM_PLIES)):
                moves = board.legal_moves()
                if not (after := board.after(moves[random.integers(len(moves))])).outcome():
                    board = after
            yield board

    def training(self, last: Model | None, positions: list[int]) -> TrainArguments:
        """Return the arguments for training the next network, which starts from `last`."""
        if not last:
            return {"arch": NNUE, "epochs": self._NEW_EPOCHS}
        rate = fine_tuning_scale(sum(positions))
        return {"arch": NNUE, "epochs": self._EPOCHS, "lr_scale": rate}


Method = TreeSearch | AlphaBetaSearch
