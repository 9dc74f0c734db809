"""The measurements that a model file stores. Reading them needs neither PyArrow nor PyTorch."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Evaluation:
    """How well a model predicts the moves and the results of some games.

    Rates are from 0 to 1, losses are in nats, and intervals are 95%. A measure is None if the model
    lacks the head for it. The baseline for a measure of moves is a random legal move. The baseline
    for a measure of results knows only how often each colour wins in these positions.

    Attributes:
        games: The number of games that were scored.
        positions: The number of positions that were scored.
        top1: Top-1 accuracy: the share of positions in which the likeliest legal move was the one
            played.
        top1_low: The lower end of the interval of `top1`.
        top1_high: The upper end of the interval of `top1`.
        top1_unmasked: The same as `top1`, but an illegal move may come first. Only a network with
            an output for every possible move has it.
        top3: The share of positions in which the move played was among the three likeliest.
        log_loss: The mean negative log-probability of the move played.
        around1: The share of positions in which the likeliest move was within one point of the
            stone played. It is None in chess and shogi.
        result_accuracy: The share of the positions of decisive games in which the model favoured
            the winner. It is None if no game was decisive.
        result_accuracy_low: The lower end of the interval of `result_accuracy`.
        result_accuracy_high: The upper end of the interval of `result_accuracy`.
        result_log_loss: The log loss of the winner, in the positions of decisive games.
        result_calibration: The mean gap between the predicted chance of winning and the share of
            games won, over ten bands of that chance.
        baseline: The baseline of `top1`.
        baseline_top3: The baseline of `top3`.
        baseline_log_loss: The baseline of `log_loss`.
        baseline_around1: The baseline of `around1`.
        baseline_result_accuracy: The baseline of `result_accuracy`.
        baseline_result_log_loss: The baseline of `result_log_loss`.
    """

    games: int
    positions: int
    top1: float | None = None
    top1_low: float | None = None
    top1_high: float | None = None
    top1_unmasked: float | None = None
    top3: float | None = None
    log_loss: float | None = None
    around1: float | None = None
    result_accuracy: float | None = None
    result_accuracy_low: float | None = None
    result_accuracy_high: float | None = None
    result_log_loss: float | None = None
    result_calibration: float | None = None
    baseline: float | None = None
    baseline_top3: float | None = None
    baseline_log_loss: float | None = None
    baseline_around1: float | None = None
    baseline_result_accuracy: float | None = None
    baseline_result_log_loss: float | None = None

    def as_dict(self) -> dict[str, Any]:
        """Return the fields as a JSON document."""
        return asdict(self)


@dataclass(frozen=True)
class Personal:
    """The person whom a bot imitates, and how much better it predicts them than its base model.

    The *base model* is the one that the bot's training started from.

    Attributes:
        name: The person's name.
        rating: The rating at which the base model predicts the person best. It is None if the base
            does best with no rating.
        measured_games: The number of games that were used neither for training nor for deciding
            when to stop. If it is 0, all the measures are None.
        base_top1: The base model's top-1 accuracy on those games.
        top1: The bot's top-1 accuracy on those games.
        gain: `top1` minus `base_top1`.
        gain_low: The lower end of the 95% interval of `gain`.
        gain_high: The upper end of that interval.
        base_log_loss: The base model's log loss on those games.
        log_loss: The bot's log loss on those games.
        is_base: Whether training did not help, so that the bot is only the base model at `rating`.
    """

    name: str
    rating: str | None
    measured_games: int
    base_top1: float | None = None
    top1: float | None = None
    gain: float | None = None
    gain_low: float | None = None
    gain_high: float | None = None
    base_log_loss: float | None = None
    log_loss: float | None = None
    is_base: bool = False

    def as_dict(self) -> dict[str, Any]:
        """Return the fields as a JSON document."""
        return asdict(self)
