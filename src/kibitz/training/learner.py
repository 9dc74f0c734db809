"""A network with its losses and optimisers: what one training step does."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from kibitz.data.positions import DRAW, LOSS, WIN, Batch
from kibitz.inputs import Inputs
from kibitz.model.outputs import Outputs
from kibitz.nets.contract import Heads, graph_outputs, input_names
from kibitz.nets.default import DefaultNet
from kibitz.training import foresight
from kibitz.training.devices import has_native_bf16
from kibitz.training.ranks import ALONE, Ranks
from kibitz.training.recipes import Recipe

#: In one step. A few games make an epoch so short that nothing would be kept.
_MOST_DECAY = 0.02


class Lesson(NamedTuple):
    """What a batch, or a part of one, has to teach."""

    batch: Batch
    loss: float
    #: What the network said before it learnt from the batch.
    outputs: Outputs
    #: For each weight that had a part in the loss.
    gradients: dict[Tensor, Tensor]


class Learner:
    def __init__(
        self, network: nn.Module, recipe: Recipe, device: torch.device, learning_rate: float = 1
    ) -> None:
        self.network = network.to(device)
        self.recipe, self._learning_rate = recipe, learning_rate
        # The core's layers are in fp32.
        is_in_core = isinstance(network, DefaultNet) and device.type == "cpu"
        self._device, self.is_bf16 = device, has_native_bf16(device) and not is_in_core
        self._input_names = input_names(network)
        self._optimisers = recipe.optimisers(network)

    def study(self, batch: Batch, share: float = 1, value_scale: float = 1) -> Lesson:
        """Changes nothing, so that threads can each study their `share` of a step."""
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self.is_bf16):
            heads = self._forward(batch.inputs)
        outputs = self._as_in_graph(heads, batch.inputs)
        loss = torch.zeros((), device=self._device)
        if heads.policy is not None:
            loss = loss + self._policy_loss(heads.policy, outputs["policy"], batch)
        if heads.draft is not None:
            loss = loss + self._policy_loss(heads.draft, heads.draft, batch)
        if heads.later_squares is not None:
            loss = loss + foresight.squares_loss(heads.later_squares, batch)
        if heads.later_moves is not None:
            loss = loss + foresight.moves_loss(heads.later_moves, batch)
        if heads.value is not None:
            weight = self.recipe.value_weight * value_scale
            loss = loss + weight * self._value_loss(heads.value, batch)
        weights = [weight for weight in self.network.parameters() if weight.requires_grad]
        found = zip(
            weights, torch.autograd.grad(share * loss, weights, allow_unused=True), strict=True
        )
        gradients: dict[Tensor, Tensor] = {
            weight: each for weight, each in found if each is not None
        }
        return Lesson(batch, loss.item(), _in_numpy(outputs), gradients)

    def learn(
        self, lessons: Sequence[Lesson], rate_scale: float, epochs: float = 0, ranks: Ranks = ALONE
    ) -> None:
        """Weights decay as they would in so many `epochs`."""
        for weight, gradient in lessons[0].gradients.items():
            # Fused optimisers need a gradient laid out in memory as its weight is.
            weight.grad = torch.empty_like(weight).copy_(gradient)
            for lesson in lessons[1:]:
                weight.grad += lesson.gradients[weight]
        ranks.average([weight.grad for weight in lessons[0].gradients if weight.grad is not None])
        self.step(rate_scale, epochs)

    def step(self, rate_scale: float, epochs: float) -> None:
        """Follows the gradients that the weights hold, and clears them."""
        for optimiser in self._optimisers:
            group, rate = optimiser.param_groups[0], optimiser.defaults["lr"]
            group["lr"] = rate * self._learning_rate * rate_scale
            if epochs and "memory" in group:
                group["weight_decay"] = min(epochs / group["memory"], _MOST_DECAY) / rate
            optimiser.step()
            optimiser.zero_grad()

    @torch.no_grad()
    def outputs(self, inputs: Inputs) -> Outputs:
        self.network.eval()
        heads = self._forward(inputs)
        self.network.train()
        return _in_numpy(self._as_in_graph(heads, inputs))

    def _forward(self, inputs: Inputs) -> Heads:
        heads = self.network(*map(self._tensor, inputs.arrays(self._input_names).values()))
        return Heads(*(None if head is None else head.float() for head in heads))

    def _as_in_graph(self, heads: Heads, inputs: Inputs) -> dict[str, Tensor]:
        arrays = inputs.arrays(heads.arrays_needed)
        return graph_outputs(heads, {name: self._tensor(each) for name, each in arrays.items()})

    def _policy_loss(self, policy: Tensor, legal_logits: Tensor, batch: Batch) -> Tensor:
        inputs, targets = batch.inputs, batch.policy_targets
        if policy.ndim == 2 and targets is None and not self.recipe.masks_illegal_moves:
            return F.cross_entropy(policy, self._tensor(batch.played_labels))
        # A row for each position, padded with moves that can never be chosen.
        width = int(np.diff(inputs.offsets).max())
        columns = np.arange(len(legal_logits)) - inputs.offsets[inputs.owners]
        places = self._tensor(inputs.owners * width + columns)
        padded = legal_logits.new_full((len(inputs) * width,), -torch.inf)
        logs = padded.scatter(0, places, legal_logits).view(-1, width).log_softmax(1).flatten()
        if targets is None:
            return -logs[places[self._tensor(batch.played)]].mean()
        return -(logs[places] @ self._tensor(targets)) / len(batch)

    def _value_loss(self, value: Tensor, batch: Batch) -> Tensor:
        """Games with no result add nothing. To a head that knows no draws, one is half a win."""
        targets = batch.value_targets
        if targets is None:
            targets = (batch.results[:, None] == [WIN, DRAW, LOSS]).astype(np.float32)
        if value.shape[1] == 3:
            return F.cross_entropy(value, self._tensor(targets))
        weights = self._tensor(targets.sum(1))
        scores = self._tensor(targets[:, WIN] + targets[:, DRAW] / 2) / weights.clamp(min=1e-9)
        return F.binary_cross_entropy_with_logits(value[:, 0], scores, weights)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device)

    def weights(self) -> dict[str, Tensor]:
        """A copy."""
        return {name: _stored(tensor) for name, tensor in self.network.state_dict().items()}

    def optimiser_state(self) -> dict[str, Tensor]:
        return {
            f"{number}/{index}/{key}": _stored(tensor)
            for number, optimiser in enumerate(self._optimisers)
            for index, state in optimiser.state_dict()["state"].items()
            for key, tensor in state.items()
        }

    def restore(self, weights: dict[str, Tensor], optimiser_state: dict[str, Tensor]) -> None:
        self.network.load_state_dict(weights)
        saved = [optimiser.state_dict() for optimiser in self._optimisers]
        for path, tensor in optimiser_state.items():
            number, index, key = path.split("/")
            weight = self._optimisers[int(number)].param_groups[0]["params"][int(index)]
            # Fused optimisers need their state laid out in memory as the weight is.
            laid_out = torch.empty_like(weight).copy_(tensor) if tensor.ndim else tensor
            saved[int(number)]["state"].setdefault(int(index), {})[key] = laid_out
        for optimiser, state in zip(self._optimisers, saved, strict=True):
            optimiser.load_state_dict(state)


def _in_numpy(outputs: dict[str, Tensor]) -> Outputs:
    return Outputs(**{name: each.detach().cpu().numpy() for name, each in outputs.items()})


def _stored(tensor: Tensor) -> Tensor:
    return tensor.detach().to("cpu", memory_format=torch.contiguous_format, copy=True)
