"""Ways to train: kibitz's own, and those that the reference networks were published with."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from torch import Tensor, nn, optim

from kibitz.errors import check_choice
from kibitz.training.muon import Muon

_WARM_UP_STEPS = 30
_FLAT_UNTIL = 0.3
_MOST_STEPS_AT_FULL_RATE = 500
#: A game's result is one fact, however many of its positions are seen.
_USES_OF_A_RESULT = 300


@dataclass(frozen=True)
class Recipe:
    optimisers: Callable[[nn.Module], list[optim.Optimizer]]
    batch_size: int
    has_schedule: bool = False
    #: Whether a policy over fixed labels is spared from learning which of them are legal.
    masks_illegal_moves: bool = False
    #: In the loss, against 1 for the policy.
    value_weight: float = 1
    #: Whether to go back to earlier weights if the last are clearly worse on validation.
    keeps_best: bool = False

    def rate_scale(self, step: int, spent: float) -> float:
        """A schedule is a short warm-up, a flat stretch, then a straight line down to zero."""
        warmed = max((step + 1) / _WARM_UP_STEPS, spent / _FLAT_UNTIL)
        return min(1, warmed, (1 - spent) / (1 - _FLAT_UNTIL)) if self.has_schedule else 1

    def pace(self, steps: float) -> float:
        """A longer run takes smaller steps. Their noise adds up as the root of their number."""
        return (
            math.sqrt(_MOST_STEPS_AT_FULL_RATE / max(steps, _MOST_STEPS_AT_FULL_RATE))
            if self.has_schedule
            else 1
        )

    def value_scale(self, uses: float) -> float:
        """Fades once each result has had its `uses`, so that the trunk cannot learn games by heart.

        The value head itself keeps up with the trunk, since Adam ignores the scale of a gradient.
        """
        return max(min(1, _USES_OF_A_RESULT / (uses + 1)) ** 3, 1e-3) if self.has_schedule else 1


def _muon_and_adamw(network: nn.Module) -> list[optim.Optimizer]:
    """A group's memory is the number of epochs in which its weights would decay to 1/e."""
    hidden: list[Tensor] = getattr(network, "hidden_weights", list)()
    tables: list[Tensor] = getattr(network, "tables", list)()
    named = set(map(id, hidden + tables))
    rest: list[Tensor] = [each for each in network.parameters() if id(each) not in named]
    adamw = partial(optim.AdamW, betas=(0.9, 0.99), weight_decay=0, fused=True)
    return [
        *([Muon([{"params": hidden, "memory": 0.5}], 0.012)] if hidden else []),
        *([adamw([{"params": tables, "memory": 0.2}], 0.015)] if tables else []),
        adamw(rest, 0.006),
    ]


def _adamw(network: nn.Module) -> list[optim.Optimizer]:
    tables: list[Tensor] = getattr(network, "tables", list)()
    rest = [each for each in network.parameters() if id(each) not in set(map(id, tables))]
    adamw = partial(
        optim.AdamW, lr=0.0025, betas=(0.9, 0.995), eps=1e-7, weight_decay=0, fused=True
    )
    groups = ({"params": tables, "memory": 2}, {"params": rest, "memory": 20})
    return [adamw([group]) for group in groups if group["params"]]


RECIPES = {
    "muon": Recipe(
        _muon_and_adamw,
        batch_size=256,
        has_schedule=True,
        masks_illegal_moves=True,
        value_weight=0.3,
        keeps_best=True,
    ),
    # The evaluator's.
    "adamw": Recipe(_adamw, batch_size=8192, has_schedule=True, keeps_best=True),
    # The python-dlshogi book's.
    "sgd": Recipe(lambda network: [optim.SGD(network.parameters(), 0.01)], batch_size=32),
    # CNNGomoku's.
    "momentum": Recipe(lambda network: [optim.SGD(network.parameters(), 0.001, 0.9)], batch_size=3),
    # The Pattern Based Chess Engine's: Keras's defaults.
    "adam": Recipe(
        lambda network: [optim.Adam(network.parameters(), 0.001, eps=1e-7, fused=True)],
        batch_size=64,
        keeps_best=True,
    ),
}


def recipe_named(name: str) -> Recipe:
    check_choice("recipe", name, RECIPES)
    return RECIPES[name]
