"""Adds a user's own network to the registry of architectures."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from torch import Tensor, nn
from torch.optim import Optimizer

from kibitz.data.encodings import encoding_named
from kibitz.errors import KibitzError
from kibitz.training.architectures import ARCHITECTURES, BUILT_IN
from kibitz.training.optim.recipes import RECIPES, recipe_named
from kibitz.training.planning.plan import Architecture
from kibitz.training.planning.torch_plan import TorchPlan


def register(
    name: str,
    network: Callable[..., nn.Module],
    *,
    encoding: str = "pieces",
    recipe: str = "adam",
    loss: Callable[..., Tensor] | None = None,
    optimiser: Callable[[nn.Module], Optimizer | Sequence[Optimizer]] | None = None,
) -> None:
    """Make your own `nn.Module` class available to `train(arch=name)` in this process.

    docs/guides/custom-networks.md lists the names that a constructor, `forward` and a loss can
    ask for. The trained model file predicts and plays without any of this code.

    Args:
        name: The name for the architecture.
        network: The class. Its constructor names the shapes that it needs, and its `forward` names
            the arrays.
        encoding: The name of the encoding that the network reads.
        recipe: The name of the optimiser settings to train it with, unless `train` is given others.
        loss: A function to use in place of the usual loss.
        optimiser: A function that takes the network and returns one or more optimisers, to use in
            place of the recipe's.

    Raises:
        KibitzError: If `name` is built in, the encoding or the recipe is unknown, or `network` or
            `optimiser` is an instance.
    """
    if name in BUILT_IN:
        raise KibitzError(f"{name!r} is one of kibitz's own architectures. Choose another name.")
    if isinstance(network, nn.Module):
        raise KibitzError(f"Register the class {type(network).__name__}, not an instance of it.")
    if isinstance(optimiser, Optimizer):
        raise KibitzError("Register a function that makes the optimiser, given the network.")
    encoding_named(encoding)
    usual = recipe_named(recipe)
    if optimiser:

        def optimisers(module: nn.Module) -> list[Optimizer]:
            made = optimiser(module)
            return [made] if isinstance(made, Optimizer) else list(made)

        RECIPES[recipe := f"{name}'s own"] = replace(
            usual, optimisers=optimisers, is_replayable=False
        )
    ARCHITECTURES[name] = Architecture(
        network, encoding, recipe, TorchPlan, loss, is_built_in=False
    )
