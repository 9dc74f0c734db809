"""A bot of one person: `--from` a model, and `--player`.

It starts as the base model at the rating that suits the person best. Then their vector is fitted,
the network is tuned gently, and their openings are counted into a book.
"""

import logging
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from itertools import cycle
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from kibitz.data import columns
from kibitz.data.dataset import Dataset
from kibitz.data.filters import Filters
from kibitz.data.positions import Batch, Positions
from kibitz.data.selection import Selection
from kibitz.data.training_set import TrainingSet
from kibitz.errors import KibitzError
from kibitz.inputs import Inputs
from kibitz.inputs.ratings import Rating
from kibitz.model.book import Book, move_keys
from kibitz.model.measures import Scored
from kibitz.model.model import Model
from kibitz.model.outputs import Outputs
from kibitz.model.scores import interval
from kibitz.nets.default import DefaultNet
from kibitz.records.table import narrowed, numbers, thinned
from kibitz.training.learner import Learner
from kibitz.training.loop import Loop
from kibitz.training.options import Options
from kibitz.words import flag

log = logging.getLogger(__name__)

Network = Callable[[Inputs], Outputs]

_FEWEST_GAMES, _FEWEST_TO_MEASURE = 10, 100
_MOST_HELD_OUT = 400
_RATING_STEP, _RATING_POSITIONS = 200, 2_000
_VECTOR_POSITIONS, _VECTOR_STEPS = 8_000, 40
_BOOK_PLIES = 30
#: What one game's move may add to a probability.
_BOOK_WEIGHTS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2)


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


def check_bot_options(base: Model, options: Options) -> None:
    unfit = {
        "arch": options.arch != base.architecture["name"],
        "split": options.split != "game",
        "balance": options.balance,
        **dict.fromkeys(options.sizes, True),
    }
    if name := next(filter(unfit.get, unfit), None):
        raise KibitzError(
            f"--from with --player makes a bot of one person. Leave out {flag(name)}."
        )


class Person:
    def __init__(
        self, base: Model, dataset: Dataset, filters: Filters, test_keys: NDArray[np.uint64]
    ) -> None:
        base.require_game(dataset.game, "learn")
        # Each thread of training asks it on its own.
        self._base = Model(base.file, base.name, threads=1)
        self._name, selection = filters.player[0], Selection(filters)
        self._dataset, self._filters, self._test_keys = dataset, filters, test_keys
        games = pa.concat_tables(map(selection.apply, dataset.read(range(len(dataset.groups)))))
        selection.check_something_is_left()
        games = games.filter(~np.isin(numbers(games["key"]), test_keys))
        if games.num_rows < _FEWEST_GAMES:
            raise KibitzError(
                f"A bot needs at least {_FEWEST_GAMES} games, and there are {games.num_rows} of "
                f"{self._name}. Repeat --player if the name has other spellings."
            )
        # A dataset is in the order of its keys, which is as good as random.
        can_measure = games.num_rows >= _FEWEST_TO_MEASURE
        count = min(games.num_rows // (10 if can_measure else 5), _MOST_HELD_OUT)
        self._stopping_keys = numbers(games["key"])[:count]
        #: Never trained on, nor used to stop.
        self.measured = [games.slice(count, count)] if can_measure else []
        self._rating: Rating | None = None
        self._base_weights: dict[str, Tensor] = {}
        self._is_base = False

    def training_set(self, augment: bool) -> TrainingSet:
        """Its validation games are those that decide when to stop."""
        left_out = np.concatenate(
            [self._test_keys, *(numbers(each["key"]) for each in self.measured)]
        )
        data = TrainingSet(
            self._dataset, self._filters, left_out, augment=augment,
            validation_keys=self._stopping_keys, anonymous=True,
        )  # fmt: skip
        data.dropped_as_test -= sum(each.num_rows for each in self.measured)
        return data

    def begin(self, loop: Loop) -> None:
        """Sets the network, a copy of the base, to the person's level and style."""
        network, games = loop.learner.network, [next(loop.data.tables())]
        if isinstance(network, DefaultNet):
            self._rating = self._best_rating(self._batches(thinned(games, _RATING_POSITIONS)))
            network.mover.fix_rating(self._rating)
        self._base_weights = loop.learner.weights()
        # A winner's own results would teach the bot that whoever is to move wins.
        loop.teacher = self._base_at(self._rating)
        if isinstance(network, DefaultNet):
            positions = Positions(thinned(games, _VECTOR_POSITIONS)[0])
            order = np.random.default_rng(0).permutation(len(positions))
            parts = np.array_split(order, len(order) // 256 + 1)
            batches = [positions.batch(loop.encoding, part) for part in parts]
            _fit_vector(loop.learner, network.mover.vectors, batches)

    def _best_rating(self, batches: list[Batch]) -> Rating | None:
        ratings = [
            Rating(number, scale)
            for scale, known in self._base.file.manifest.data["ratings"].items()
            for number in range(known["low"], known["high"] + 1, _RATING_STEP)
        ]
        best = min([None, *ratings], key=lambda each: _loss(self._base_at(each), batches))
        if best:
            log.info(f"{self._base.name} predicts {self._name} best at the rating {best}.")
        return best

    def finish(self, loop: Loop) -> Book | None:
        """The book to go with the network, which goes back to the base unless it is better."""
        learner, stopping = loop.learner, self._batches(loop.data.validation())
        book = self._book(loop.data.tables(), loop.data.symmetries)
        guesses = {id(batch.inputs): learner.outputs(batch.inputs) for batch in stopping}

        def loss_with(weight: float) -> float:
            scaled = replace(book, weights=weight * book.weights)
            return _loss(lambda each: scaled.mixed_into(guesses[id(each)], each), stopping)

        book = replace(book, weights=min(_BOOK_WEIGHTS, key=loss_with) * book.weights)
        for batches in filter(None, (stopping, self._batches(self.measured))):
            loss = _loss(lambda each: book.mixed_into(learner.outputs(each), each), batches)
            if loss >= _loss(self._base_at(self._rating), batches):
                learner.network.load_state_dict(self._base_weights)
                self._is_base = True
                return self._base.file.book
        return book

    def report(self, bot: Model) -> Personal:
        found = Personal(
            self._name,
            rating=self._rating and str(self._rating),
            measured_games=sum(table.num_rows for table in self.measured),
            is_base=self._is_base,
        )
        if not (batches := self._batches(self.measured)):
            return found
        base = self._base_at(self._rating)
        before, after = (_measure("top1", each, batches) for each in (base, bot.outputs))
        games = np.concatenate([batch.games for batch in batches])
        low, high = interval(np.bincount(games, after - before), np.bincount(games))
        return replace(
            found,
            base_top1=float(before.mean()),
            top1=float(after.mean()),
            gain=float((after - before).mean()),
            gain_low=low,
            gain_high=high,
            base_log_loss=_loss(base, batches),
            log_loss=_loss(bot.outputs, batches),
        )

    def _base_at(self, rating: Rating | None) -> Network:
        def network(inputs: Inputs) -> Outputs:
            ratings = np.zeros_like(inputs.ratings) + (rating.row() if rating else 0)
            return self._base.outputs(replace(inputs, ratings=ratings))

        return network

    def _batches(self, tables: list[pa.Table]) -> list[Batch]:
        return [each for table in tables for each in Positions(table).in_order(self._base.encoding)]

    def _book(self, tables: Iterable[pa.Table], symmetries: int) -> Book:
        """With counts for weights."""
        keys = [np.empty(0, np.uint64)]
        for table in tables:
            if (openings := narrowed(table, columns.ply_numbers(table) < _BOOK_PLIES)).num_rows:
                keys.append(move_keys(*Positions(openings).keys_and_moves(symmetries)))
        distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
        return Book(distinct, counts.astype(np.float32))


def _fit_vector(learner: Learner, vectors: nn.Parameter, batches: list[Batch]) -> None:
    """Moves the vector of "anyone" as far as the moves justify, going by how players differ."""
    others = vectors.detach()[1:]
    if not len(others := others[others.any(1)]):
        return
    start, spread = vectors.detach()[0].clone(), float(others.std())
    pull = 1 / (spread**2 * sum(map(len, batches)))
    optimiser = torch.optim.Adam([vectors], spread / 4)
    for step, batch in zip(range(_VECTOR_STEPS), cycle(batches), strict=False):
        gradient = learner.study(batch, value_scale=0).gradients[vectors]
        gradient[0] += pull * (vectors.detach()[0] - start)
        vectors.grad = gradient
        optimiser.param_groups[0]["lr"] = spread / 4 * (1 - step / _VECTOR_STEPS)
        optimiser.step()
    optimiser.zero_grad()


def _measure(name: str, network: Network, batches: list[Batch]) -> NDArray[np.float64]:
    scored = (Scored(batch, network(batch.inputs)) for batch in batches)
    return np.concatenate([each.measures()[name] for each in scored], dtype=np.float64)


def _loss(network: Network, batches: list[Batch]) -> float:
    return float(_measure("log_loss", network, batches).mean())
