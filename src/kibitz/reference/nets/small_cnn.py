"""The network of Xiaowei Xu's CNNGomoku, without the value head that it never trains."""

from itertools import pairwise

from torch import Tensor, nn

_NARROWED = 4


class SmallCnn(nn.Module):
    def __init__(self, planes: int, size: int, labels: int, channels: int = 32) -> None:
        super().__init__()
        widths = [planes, *(channels * factor for factor in (1, 2, 4, 2, 1))]
        self.trunk = nn.Sequential()
        for before, after in pairwise(widths):
            self.trunk.append(nn.Conv2d(before, after, 3, padding=1)).append(nn.ReLU(inplace=True))
        self.policy = nn.Sequential(
            nn.Conv2d(channels, _NARROWED, 1),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(_NARROWED * size**2, labels),
        )

    def hidden_weights(self) -> list[nn.Parameter]:
        return [weight for weight in self.trunk[2:].parameters() if weight.ndim > 1]

    def forward(self, planes: Tensor) -> tuple[Tensor, None]:
        return self.policy(self.trunk(planes.float().permute(0, 3, 1, 2))), None
