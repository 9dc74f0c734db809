"""A network with its losses and optimisers: what one training step does."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from kibitz.data.positions import NO_RESULT, Batch
from kibitz.games.inputs import Inputs
from kibitz.model.model import Outputs
from kibitz.training.devices import has_native_bf16
from kibitz.training.muon import Muon

_MUON_RATE = 0.012
_ADAM_RATE = 0.006
_VALUE_WEIGHT = 0.3


class StepResult(NamedTuple):
    #: The policy's and the value's together, as they are minimised.
    loss: float
    policy_loss: float
    top1: float


class Learner:
    def __init__(self, network: nn.Module, device: torch.device, learning_rate: float = 1) -> None:
        self.network = network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._device, self._bf16 = device, has_native_bf16(device)
        hidden: list[Tensor] = getattr(network, "hidden_weights", list)()
        rest = [each for each in network.parameters() if all(each is not other for other in hidden)]
        self._optimisers = {
            "muon": Muon(hidden, _MUON_RATE * learning_rate),
            "adam": torch.optim.AdamW(
                rest, _ADAM_RATE * learning_rate, (0.9, 0.99), weight_decay=0, fused=True
            ),
        }

    def step(self, batch: Batch, rate_scale: float) -> StepResult:
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._bf16):
            logits, value_logits = self._forward(batch.inputs)
        policy = self._by_position(logits.float(), batch.inputs)
        played = self._tensor(batch.played - batch.inputs.offsets[:-1])
        policy_loss = F.cross_entropy(policy, played)
        # Summed and then divided by the whole batch, so that games with no result add nothing.
        results = self._tensor(batch.results)
        value_loss = F.cross_entropy(
            value_logits.float(), results, ignore_index=NO_RESULT, reduction="sum"
        )
        loss = policy_loss + _VALUE_WEIGHT * value_loss / len(batch)
        loss.backward()  # type: ignore[no-untyped-call]
        for optimiser in self._optimisers.values():
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * rate_scale
            optimiser.step()
            optimiser.zero_grad()
        top1 = (policy.argmax(1) == played).float().mean()
        return StepResult(*torch.stack([loss, policy_loss, top1]).tolist())

    @torch.no_grad()
    def outputs(self, inputs: Inputs) -> Outputs:
        self.network.eval()
        logits, value_logits = self._forward(inputs)
        self.network.train()
        return logits.cpu().numpy(), value_logits.cpu().numpy()

    def _forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        logits, value_logits = self.network(*map(self._tensor, inputs.for_network().values()))
        return logits, value_logits

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self._device)

    def _by_position(self, logits: Tensor, inputs: Inputs) -> Tensor:
        """[B, most moves], padded with moves that can never be chosen."""
        width = int(np.diff(inputs.offsets).max())
        places = inputs.owners * width + np.arange(len(logits)) - inputs.offsets[inputs.owners]
        padded = logits.new_full((len(inputs) * width,), -torch.inf)
        return padded.scatter(0, self._tensor(places), logits).view(-1, width)

    def weights(self) -> dict[str, Tensor]:
        """A copy."""
        return {name: _stored(tensor) for name, tensor in self.network.state_dict().items()}

    def optimiser_state(self) -> dict[str, Tensor]:
        return {
            f"{name}/{index}/{key}": _stored(tensor)
            for name, optimiser in self._optimisers.items()
            for index, state in optimiser.state_dict()["state"].items()
            for key, tensor in state.items()
        }

    def restore(self, weights: dict[str, Tensor], optimiser_state: dict[str, Tensor]) -> None:
        self.network.load_state_dict(weights)
        saved = {name: optimiser.state_dict() for name, optimiser in self._optimisers.items()}
        for path, tensor in optimiser_state.items():
            name, index, key = path.split("/")
            weight = self._optimisers[name].param_groups[0]["params"][int(index)]
            # Fused optimisers need their state laid out in memory as the weight is.
            laid_out = torch.empty_like(weight).copy_(tensor) if tensor.ndim else tensor
            saved[name]["state"].setdefault(int(index), {})[key] = laid_out
        for name, optimiser in self._optimisers.items():
            optimiser.load_state_dict(saved[name])


def _stored(tensor: Tensor) -> Tensor:
    return tensor.detach().to("cpu", memory_format=torch.contiguous_format, copy=True)
