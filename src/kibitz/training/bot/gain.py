"""How much better a bot predicts its person than the base model does."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from kibitz.data.positions import Batch
from kibitz.model.measures import Network, mean_loss, measured
from kibitz.model.scores import interval


@dataclass(frozen=True)
class Personal:
    """Whom a bot imitates, and how much better than its base."""

    name: str
    #: At which the base predicts them best. None if that is no rating at all.
    rating: str | None
    #: Games kept out of both training and stopping. With none, the measures are None.
    measured_games: int
    base_top1: float | None = None
    top1: float | None = None
    #: `top1` less `base_top1`, and its 95% interval.
    gain: float | None = None
    gain_low: float | None = None
    gain_high: float | None = None
    base_log_loss: float | None = None
    log_loss: float | None = None
    #: Whether training did not help, so that the bot is only the base at `rating`.
    is_base: bool = False

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def with_gain(found: Personal, base: Network, bot: Network, batches: list[Batch]) -> Personal:
    before, after = (measured(each, batches)["top1"].astype(float) for each in (base, bot))
    games = np.concatenate([batch.games for batch in batches])
    low, high = interval(np.bincount(games, after - before), np.bincount(games))
    return replace(
        found,
        base_top1=float(before.mean()),
        top1=float(after.mean()),
        gain=float((after - before).mean()),
        gain_low=low,
        gain_high=high,
        base_log_loss=mean_loss(base, batches),
        log_loss=mean_loss(bot, batches),
    )
