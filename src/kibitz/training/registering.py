from collections.abc import Callable

from torch import nn

from kibitz.errors import KibitzError
from kibitz.inputs import encoding_named
from kibitz.nets import ARCHITECTURES, BUILT_IN, Architecture
from kibitz.training.recipes import recipe_named


def register(
    name: str, network: Callable[..., nn.Module], *, encoding: str = "pieces", recipe: str = "adam"
) -> None:
    """Makes your own `nn.Module` class available to `train(arch=name)` in this process.

    Its constructor names the shapes that it needs, and its `forward` the arrays; docs/networks.md
    lists both. The model file that results predicts and plays without the class.
    """
    if name in BUILT_IN:
        raise KibitzError(f"{name!r} is one of kibitz's own architectures. Choose another name.")
    if isinstance(network, nn.Module):
        raise KibitzError(f"Register the class {type(network).__name__}, not an instance of it.")
    encoding_named(encoding)
    recipe_named(recipe)
    ARCHITECTURES[name] = Architecture(network, encoding, recipe)
