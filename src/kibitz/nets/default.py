"""The default network: a small residual trunk, and a head that scores only the legal moves."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from kibitz.nets.rows import sum_rows

#: A rating is a blend of the two anchors around it. An unknown rating is none of them.
_RATING_STEP = 400
_RATING_ANCHORS = range(600, 3401, _RATING_STEP)


class DefaultNet(nn.Module):
    """No weight depends on the size of the board."""

    anchors: Tensor

    def __init__(
        self,
        *,
        planes: int,
        globals: int,
        fact_rows: int,
        blocks: int,
        channels: int,
        head: int,
    ) -> None:
        super().__init__()
        self.register_buffer("anchors", torch.tensor(_RATING_ANCHORS).float(), persistent=False)
        # The planes already describe each square's surroundings, so a 3x3 stem gains nothing.
        self.stem = nn.Conv2d(planes, channels, 1, bias=False)
        self.context = nn.Linear(globals + len(_RATING_ANCHORS), channels)
        self.blocks = nn.Sequential(*(_Block(channels) for _ in range(blocks)))
        self.summary = nn.Linear(2 * channels, channels)
        self.policy = _PolicyHead(channels, head, fact_rows)
        self.value = nn.Linear(channels, 3)
        nn.init.normal_(self.stem.weight, std=0.25)
        # Rules or ratings that training never shows then have no effect in play.
        nn.init.zeros_(self.context.weight)
        nn.init.zeros_(self.value.weight)

    def hidden_weights(self) -> list[nn.Parameter]:
        """The matrices between hidden layers, which Muon trains."""
        layers = [
            *self.blocks.modules(),
            self.summary,
            self.policy.origin,
            self.policy.destination,
            self.policy.position,
            self.policy.mix,
        ]
        return [layer.weight for layer in layers if isinstance(layer, nn.Conv2d | nn.Linear)]  # type: ignore[misc]

    def forward(
        self,
        planes: Tensor,
        globals: Tensor,
        ratings: Tensor,
        origins: Tensor,
        destinations: Tensor,
        facts: Tensor,
    ) -> tuple[Tensor, Tensor]:
        within = ratings.clamp(_RATING_ANCHORS[0], _RATING_ANCHORS[-1])[:, None]
        blend = F.relu(1 - (within - self.anchors).abs() / _RATING_STEP) * (ratings > 0)[:, None]
        context = self.context(torch.cat([globals, blend], 1))
        # The planes are stored channels-last, so these permutations move no data.
        board = self.stem(planes.float().permute(0, 3, 1, 2)) + context[:, :, None, None]
        squares = F.relu(self.blocks(board)).permute(0, 2, 3, 1).flatten(1, 2)
        summary = F.relu(self.summary(torch.cat([squares.mean(1), context], 1)))
        return self.policy(squares, summary, origins, destinations, facts), self.value(summary)


class _Block(nn.Module):
    """Two convolutions, with the board's channel means fed back between them as a bias.

    There is no normalisation: a block starts as the identity, and Muon bounds every step.
    """

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(channels, channels, 3, padding=1, bias=False)
        self.pooled = nn.Linear(channels, channels)
        self.second = nn.Conv2d(channels, channels, 3, padding=1, bias=False)
        nn.init.kaiming_normal_(self.first.weight)
        nn.init.zeros_(self.second.weight)

    def forward(self, board: Tensor) -> Tensor:
        active = F.relu(board)
        bias = self.pooled(active.permute(0, 2, 3, 1).mean((1, 2)))
        hidden = self.first(active).add_(bias[:, :, None, None]).relu_()
        return self.second(hidden).add_(board)  # type: ignore[no-any-return]


class _PolicyHead(nn.Module):
    """Scores a move from the trunk at its origin and destination, and from its facts."""

    def __init__(self, channels: int, width: int, fact_rows: int) -> None:
        super().__init__()
        self.origin = nn.Linear(channels, width, bias=False)
        self.destination = nn.Linear(channels, width, bias=False)
        self.position = nn.Linear(channels, width)
        self.facts = nn.Parameter(torch.zeros(fact_rows, width))
        self.mix = nn.Linear(width, width)
        self.logit = nn.Linear(width, 1, bias=False)

    def forward(
        self, squares: Tensor, summary: Tensor, origins: Tensor, destinations: Tensor, facts: Tensor
    ) -> Tensor:
        arrivals = self.destination(squares) + self.position(summary)[:, None]
        origin = sum_rows(self.origin(squares).flatten(0, 1), origins[:, None])
        destination = sum_rows(arrivals.flatten(0, 1), destinations[:, None])
        move = F.relu(
            torch.addcmul(origin + destination, origin, destination, value=0.5)
            + sum_rows(self.facts, facts)
        )
        return self.logit(move + F.relu(self.mix(move)))[:, 0]  # type: ignore[no-any-return]
