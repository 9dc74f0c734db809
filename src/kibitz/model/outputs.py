from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Outputs:
    """A network's answer for B positions and their M legal moves. A missing head gives None."""

    #: [M] A logit for each legal move.
    policy: NDArray[np.float32] | None = None
    #: [B, 3] Logits of the mover's win, draw and loss.
    value: NDArray[np.float32] | None = None
    #: [B] From a policy over fixed labels: the likeliest label, legal or not.
    top_label: NDArray[np.int64] | None = None

    def chances(self) -> NDArray[np.float64] | None:
        """[B, 3] `value` as probabilities."""
        if self.value is None:
            return None
        weights = np.exp(self.value - self.value.max(axis=1, keepdims=True), dtype=np.float64)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))
