"""The policy head for pieces that move: one small layer for each legal move."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from kibitz.nets.default.moves import Judged, Moves
from kibitz.nets.default.rows import rows, sum_rows


class EveryMove(nn.Module):
    """Scores a move from the trunk at its origin and destination, and from its facts."""

    def __init__(self, channels: int, summary: int, width: int, fact_rows: int) -> None:
        super().__init__()
        self.outlook = summary
        self.origin = nn.Linear(channels, width, bias=False)
        self.destination = nn.Linear(channels, width, bias=False)
        self.position = nn.Linear(summary, width)
        self.facts = nn.Parameter(torch.zeros(fact_rows, width))
        self.mix = nn.Linear(width, width)
        self.logit = nn.Linear(width, 1, bias=False)

    def hidden_layers(self) -> list[nn.Module]:
        return [self.origin, self.destination, self.position, self.mix]

    def tables(self) -> list[nn.Parameter]:
        return [self.facts]

    def forward(self, board: Tensor, summary: Tensor, moves: Moves) -> Judged:
        summary = F.relu(summary)
        arrivals = self.destination(board) + self.position(summary)[:, None, None]
        origin = rows(self.origin(board).flatten(0, 2), moves.origins)
        destination = rows(arrivals.flatten(0, 2), moves.destinations)
        move = F.relu(
            torch.addcmul(origin + destination, origin, destination, value=0.5)
            + sum_rows(self.facts, moves.facts)
        )
        return Judged(self.logit(move + F.relu(self.mix(move)))[:, 0], summary)
