"""The settings of a training run, and the checks on them that hold for every architecture."""

import math
from dataclasses import dataclass

from kibitz.errors import KibitzError, check_choice, check_seed
from kibitz.model.evaluator import NNUE
from kibitz.reference.encodings.words import MAX_WINDOW, MIN_WINDOW
from kibitz.training.optim.recipes import recipe_named
from kibitz.words import flag


@dataclass(frozen=True, kw_only=True)
class TrainingOptions:
    """The settings of `train`, which documents them. They are checked before any record is read."""

    minutes: float | None
    samples: int | None
    epochs: float | None
    arch: str
    blocks: int | None
    channels: int | None
    window: int | None
    recipe: str
    batch_size: int | None
    lr: float | None
    lr_scale: float
    score_weight: float | None
    augment: bool
    balance: bool
    split: str
    checks: int
    seed: int
    threads: int | None

    def __post_init__(self) -> None:
        if sum(amount is not None for amount in (self.minutes, self.samples, self.epochs)) > 1:
            raise KibitzError("Give only one of --minutes, --samples and --epochs.")
        maximums = _MAXIMUMS | (_NNUE_MAXIMUMS if self.arch == NNUE else {})
        for name, maximum in maximums.items():
            amount = getattr(self, name)
            if amount is not None and not 0 < amount < math.inf:
                raise KibitzError(f"{flag(name)} must be more than 0.")
            if amount is not None and amount > maximum:
                raise KibitzError(f"{flag(name)} can be {maximum:,} at maximum.")
        if self.lr and self.lr_scale != 1:
            raise KibitzError("Give only one of --lr and --lr-scale.")
        check_seed(self.seed)
        check_choice("split", self.split, ("game", "position"))
        recipe_named(self.recipe)
        if self.window and self.window < MIN_WINDOW:
            raise KibitzError(f"--window must be at least {MIN_WINDOW}.")

    @property
    def sizes(self) -> dict[str, int]:
        """Return the blocks and channels, where the user gave them."""
        sizes = {"blocks": self.blocks, "channels": self.channels}
        return {name: size for name, size in sizes.items() if size}


_MAXIMUMS = {
    "minutes": math.inf,
    "samples": math.inf,
    "epochs": 10**9,
    "lr": math.inf,
    "lr_scale": math.inf,
    "window": MAX_WINDOW,
    "score_weight": 1000,
    "blocks": 64,
    "channels": 512,
    "batch_size": 16_384,
    "checks": 1000,
    "threads": 1024,
}
#: The evaluator has one layer, so it can be far wider, and take far more positions at once.
_NNUE_MAXIMUMS = {"channels": 2048, "batch_size": 131_072}
