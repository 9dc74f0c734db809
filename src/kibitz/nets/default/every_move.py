"""The policy head for pieces that move: one small layer for each legal move."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F  # noqa: N812

from kibitz import _core
from kibitz.nets.default.interplay import Rivals
from kibitz.nets.default.moves import Judged, Moves
from kibitz.nets.kernels import Linear, array, empty, in_core
from kibitz.nets.rows import rows, sum_rows

#: So many channels of every square are read by their place, which is what tells openings apart.
_PLACED_CHANNELS = 16


class EveryMove(nn.Module):
    """Scores a move from the trunk at its origin and destination, and from its facts."""

    def __init__(
        self, channels: int, summary: int, width: int, fact_rows: int, size: int, has_rivals: bool
    ) -> None:
        super().__init__()
        self.outlook = summary
        self.layout = Linear(size**2 * min(channels, _PLACED_CHANNELS), summary, bias=False)
        self.origin = Linear(channels, width, bias=False)
        self.destination = Linear(channels, width, bias=False)
        self.position = nn.Linear(summary, width)
        self.facts = nn.Parameter(torch.zeros(fact_rows, width))
        self.mix = Linear(width, width)
        self.logit = nn.Linear(width, 1, bias=False)
        self.rivals = Rivals(width) if has_rivals else None

    def hidden_layers(self) -> list[nn.Module]:
        more = self.rivals.hidden_layers() if self.rivals else []
        return [self.layout, self.origin, self.destination, self.position, self.mix, *more]

    def tables(self) -> list[nn.Parameter]:
        return [self.facts]

    def forward(self, board: Tensor, summary: Tensor, moves: Moves) -> Judged:
        position = F.relu(summary + self.layout(board[..., :_PLACED_CHANNELS].flatten(1)))
        arrivals = self.destination(board) + self.position(position)[:, None, None]
        move = combined(self.origin(board), arrivals, self.facts, moves)
        logits = self.logit(move := move + F.relu(self.mix(move)))
        if self.rivals:
            logits = self.rivals(move, logits, moves, board.shape[1] * board.shape[2])
        # Given the layout, the value head would recognise each game and recall who won.
        return Judged(logits[:, 0], F.relu(summary), vectors=move)


def combined(departures: Tensor, arrivals: Tensor, table: Tensor, moves: Moves) -> Tensor:
    """A vector for each move, from those of the squares and a `table` of facts."""
    departures, arrivals = departures.flatten(0, 2), arrivals.flatten(0, 2)
    if in_core(departures, table.shape[1]):
        return _InCore.apply(departures, arrivals, table, moves)  # type: ignore[no-any-return]
    origin, destination = rows(departures, moves.origins), rows(arrivals, moves.destinations)
    facts = sum_rows(table, moves.facts)
    # The product lets the position decide how much each fact matters.
    scaled = torch.add(facts, origin, alpha=1 / 3)
    return F.relu(torch.addcmul(origin + destination + facts, scaled, destination, value=1.5))


class _InCore(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, departures: Tensor, arrivals: Tensor, table: Tensor, moves: Moves
    ) -> Tensor:
        tables = [array(each) for each in (departures, arrivals, table)]
        context.moves = [array(each) for each in (moves.origins, moves.destinations, moves.facts)]
        out = torch.empty(len(moves.facts), table.shape[1])
        context.facts = empty(*out.shape)
        _core.combine([out.numpy(), context.facts], tables, context.moves)
        context.save_for_backward(departures, arrivals, table, out)
        return out

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        *tables, out = context.saved_tensors
        found = [torch.zeros(each.shape) for each in tables]
        _core.combine_back(
            [each.numpy() for each in found], array(gradients[0]), [array(out), context.facts],
            [array(each) for each in tables[:2]], context.moves,
        )  # fmt: skip
        return *found, None
