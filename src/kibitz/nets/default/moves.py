"""What either policy head takes and gives."""

from typing import NamedTuple

from torch import Tensor

#: The logit of what cannot happen.
NEVER = -1e4


class Moves(NamedTuple):
    """As in `TacticsInputs`."""

    origins: Tensor
    destinations: Tensor
    facts: Tensor
    slots: Tensor


class Judged(NamedTuple):
    #: [M]
    policy: Tensor
    #: [B, the head's `outlook`] What the value head reads.
    outlook: Tensor
    #: [M] A first guess at the policy, which has a loss of its own.
    draft: Tensor | None = None
    #: [M, head] What each move's logit was read from, if every move has such a vector.
    vectors: Tensor | None = None
