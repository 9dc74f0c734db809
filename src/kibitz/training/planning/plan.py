"""An architecture, and the plan through which it tells the trainer how it is to be trained."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from kibitz.data.training_set import TrainingSet
from kibitz.errors import KibitzError
from kibitz.inputs import Encoding
from kibitz.model.model import Model
from kibitz.reference.encodings.words import MoveWords
from kibitz.training.checkpoint import Checkpoint
from kibitz.training.options import TrainingOptions
from kibitz.training.ranks import Ranks
from kibitz.words import flag

if TYPE_CHECKING:
    from kibitz.training.base_loop import BaseLoop
    from kibitz.training.bot.person import Person


@dataclass(frozen=True)
class Architecture:
    """A kind of network that `--arch` can name, and how it is trained."""

    #: The constructor. It gets those of the encoding's shapes, `blocks` and `channels` that its
    #: signature names.
    build: Callable[..., nn.Module]
    encoding: str
    #: The name of the recipe that it is trained by, unless another is asked for.
    recipe: str
    plan: type["TrainingPlan"]
    #: A loss to use in place of the usual one. It names the arrays that it wants, as `forward`
    #: does.
    loss: Callable[..., Tensor] | None = None
    #: False for a network that a user has registered.
    is_built_in: bool = True

    def network(self, arguments: dict[str, int], channels_last: bool = False) -> nn.Module:
        """Build the network.

        Convolutions are quicker with their `channels_last` in memory, but that layout breaks the
        `view` calls that a user's network may make.
        """
        for name, parameter in inspect.signature(self.build).parameters.items():
            is_named = parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
            if is_named and parameter.default is parameter.empty and name not in arguments:
                raise KibitzError(
                    f"The network's constructor asks for {name!r}, which is not a shape of the "
                    f"{self.encoding} encoding. Give it a default."
                )
        network = self.build(**arguments)
        return network.to(memory_format=torch.channels_last) if channels_last else network

    def arguments(self, offered: dict[str, int]) -> dict[str, int]:
        """Return the values in `offered` that `build` takes, and its defaults for missing sizes."""
        named = inspect.signature(self.build).parameters
        sizes = {name: named[name].default for name in ("blocks", "channels") if name in named}
        defaults = {name: value for name, value in sizes.items() if isinstance(value, int)}
        return defaults | {name: value for name, value in offered.items() if name in named}


class TeacherModel(NamedTuple):
    """A model whose probabilities a network learns, and the architecture that can rebuild it."""

    model: Model
    architecture: Architecture


@dataclass
class TrainingPlan(ABC):
    """Decides everything about a run that depends on its architecture.

    The class methods are called before any record is read, so that a mistake is reported at once.
    """

    #: Whether such a network can be a `--teacher`, and can have one.
    supports_distillation: ClassVar[bool] = True
    #: Whether a user with few games is advised to start from the bundled imitator.
    suggests_bundled_base: ClassVar[bool] = False

    architecture: Architecture
    data: TrainingSet
    options: TrainingOptions
    device: torch.device
    ranks: Ranks
    #: The model that the network starts from.
    base: Model | None
    #: The person to imitate, if the run makes a bot.
    person: "Person | None"
    teacher: TeacherModel | None

    @classmethod
    def check_options(cls, architecture: Architecture, options: TrainingOptions) -> None:
        """Raise KibitzError if `options` has a setting that the architecture cannot use."""
        if unused := options.sizes.keys() - architecture.arguments(options.sizes):
            raise KibitzError(f"The {options.arch} architecture takes no {flag(min(unused))}.")
        if options.window and architecture.encoding != MoveWords.name:
            raise KibitzError(f"The {options.arch} architecture takes no --window.")

    @property
    @abstractmethod
    def encoding(self) -> Encoding:
        """Return the encoding that the network reads."""

    @abstractmethod
    def loop(self, checkpoint: Checkpoint | None) -> "BaseLoop":
        """Build the network and return its loop, which resumes from `checkpoint` if it can."""
