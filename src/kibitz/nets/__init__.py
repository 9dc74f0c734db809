"""Network architectures, a module each, and their registry.

A network takes the arrays named in `kibitz.games.inputs.NETWORK_INPUTS` and returns one logit for
each legal move, [M], and logits of a win, draw and loss for each position's mover, [B, 3].
"""

from collections.abc import Callable

from torch import nn

from kibitz.errors import KibitzError
from kibitz.nets.default import DefaultNet

#: Each is called with the keyword arguments that a model's manifest stores.
ARCHITECTURES: dict[str, Callable[..., nn.Module]] = {"default": DefaultNet}


def check_architecture(name: str) -> None:
    if name not in ARCHITECTURES:
        raise KibitzError(
            f"There is no architecture {name!r}. Choose from {', '.join(ARCHITECTURES)}."
        )


def build(name: str, arguments: dict[str, int]) -> nn.Module:
    check_architecture(name)
    return ARCHITECTURES[name](**arguments)
