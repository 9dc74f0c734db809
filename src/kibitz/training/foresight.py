"""Losses on what is played later. A record has many such labels for the price of one position."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F  # noqa: N812

from kibitz.data.positions import Batch

#: Places in a sequel: the reply, and the mover's next two moves.
_SOON = [0, 1, 3]
#: Spans of the mover's own later moves begin here: the next, the two after it, and the rest.
_SPANS = [0, 1, 3]
_SQUARES_WEIGHT, _MOVES_WEIGHT = 0.4, 0.2
#: Few legal moves are ever played, so their logits begin here.
_PRIOR = -4


def squares_loss(logits: Tensor, batch: Batch) -> Tensor:
    """Where each of the moves that come soon begins and ends."""
    squares = batch.sequels[:, _SOON, 1:].reshape(len(batch), -1)
    targets = torch.from_numpy(squares).to(logits.device).flatten().long()
    by_label = logits.flatten(1, 2).mT[:, : squares.shape[1]].flatten(0, 1)
    loss = F.cross_entropy(by_label, targets, ignore_index=-1, reduction="sum")
    return _SQUARES_WEIGHT * loss / len(targets)


def moves_loss(logits: Tensor, batch: Batch) -> Tensor:
    """Whether each legal move is played within each span."""
    inputs = batch.inputs
    is_played = batch.sequels[:, 1::2, 0][inputs.owners] == inputs.moves[:, None]
    targets = torch.from_numpy(np.logical_or.reduceat(is_played, _SPANS, 1)).to(logits)
    guesses = logits[:, : len(_SPANS)] + _PRIOR
    loss = F.binary_cross_entropy_with_logits(guesses, targets, reduction="sum")
    return _MOVES_WEIGHT * loss / len(batch)
