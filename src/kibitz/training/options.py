import math
from dataclasses import dataclass

from kibitz.errors import KibitzError, check_seed
from kibitz.nets import check_architecture
from kibitz.words import flag


@dataclass(frozen=True, kw_only=True)
class Options:
    """`train`'s settings, checked before anything is read."""

    minutes: float | None
    samples: int | None
    epochs: float | None
    arch: str
    blocks: int | None
    channels: int | None
    batch_size: int
    learning_rate: float
    seed: int
    threads: int | None

    def __post_init__(self) -> None:
        if sum(amount is not None for amount in (self.minutes, self.samples, self.epochs)) > 1:
            raise KibitzError("Give only one of --minutes, --samples and --epochs.")
        for name, most in _LIMITS.items():
            amount = getattr(self, name)
            if amount is not None and not 0 < amount < math.inf:
                raise KibitzError(f"{flag(name)} must be more than 0.")
            if amount is not None and amount > most:
                raise KibitzError(f"{flag(name)} can be {most:,} at most.")
        check_seed(self.seed)
        check_architecture(self.arch)


_LIMITS = {
    "minutes": math.inf,
    "samples": math.inf,
    "epochs": 10**9,
    "learning_rate": math.inf,
    "blocks": 64,
    "channels": 512,
    "batch_size": 16_384,
    "threads": 1024,
}
