"""A small residual trunk, under a head that scores only the legal moves."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from kibitz.nets.default.every_move import EveryMove
from kibitz.nets.default.mover import Mover
from kibitz.nets.default.moves import Moves
from kibitz.nets.default.shortlist import Shortlist

_CLEAR_LEAD = 400


class DefaultNet(nn.Module):
    """With a `shortlist`, no weight depends on the `size` of the board."""

    def __init__(
        self,
        *,
        planes: int,
        globals: int,
        fact_rows: int,
        size: int,
        blocks: int,
        channels: int,
        head: int,
        shortlist: int,
    ) -> None:
        super().__init__()
        summary = head if shortlist else 2 * head
        self.widths = [channels, summary]
        # The planes already describe each square's surroundings, so a 3x3 stem gains nothing.
        self.stem = nn.Linear(planes, channels, bias=False)
        self.context = nn.Linear(globals, channels + summary)
        self.mover = Mover(channels + summary)
        self.blocks = nn.Sequential(*(_Block(channels) for _ in range(blocks)))
        self.summary = nn.Linear(channels, summary)
        self.policy = (
            Shortlist(channels, head, fact_rows, shortlist)
            if shortlist
            else EveryMove(channels, summary, head, fact_rows, size)
        )
        self.value = nn.Linear(self.policy.outlook, 3)
        self.favourite = nn.Linear(self.policy.outlook, 3)
        nn.init.normal_(self.stem.weight, std=0.25)
        # Rules that training never shows then have no effect in play.
        nn.init.zeros_(self.context.weight)
        nn.init.zeros_(self.value.weight)
        nn.init.zeros_(self.favourite.weight)
        self.favourite.bias.data = torch.tensor([1.0, 0, -1])

    def hidden_weights(self) -> list[nn.Parameter]:
        """The matrices between hidden layers, which Muon trains."""
        layers = [*self.blocks.modules(), self.summary, *self.policy.hidden_layers()]
        return [layer.weight for layer in layers if isinstance(layer, nn.Conv2d | nn.Linear)]  # type: ignore[misc]

    def tables(self) -> list[nn.Parameter]:
        """Embeddings. A step touches few of their rows, so they need a higher rate."""
        return [self.mover.vectors, *self.policy.tables()]

    def forward(
        self,
        planes: Tensor,
        globals: Tensor,
        ratings: Tensor,
        players: Tensor,
        leads: Tensor,
        origins: Tensor,
        destinations: Tensor,
        facts: Tensor,
        slots: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor | None]:
        context = self.context(globals) + self.mover(ratings, players)
        for_squares, for_summary = context.split(self.widths, 1)
        board = self.stem(planes.float()) + for_squares[:, None, None]
        # Convolutions keep the channels last, so these permutations move no data.
        board = F.relu(self.blocks(board.permute(0, 3, 1, 2))).permute(0, 2, 3, 1)
        summary = self.summary(board.mean((1, 2))) + for_summary
        judged = self.policy(board, summary, Moves(origins, destinations, facts, slots))
        # The lead explains who won in training, so that `value` is left to judge between equals.
        edge = (leads / _CLEAR_LEAD).clamp(-2, 2)[:, None] * self.favourite(judged.outlook)
        return judged.policy, self.value(judged.outlook) + edge, judged.draft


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
