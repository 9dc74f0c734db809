"""Choices: the positions after a few quiet moves, with the share of favour that each move has.

A teacher's advice gives the shares, or else the move played has them all. Records have millions of
choices, and they teach what few scores cannot: where pieces belong.
"""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional as F  # noqa: N812

from kibitz._core import Samples
from kibitz.data import columns
from kibitz.data.advised import Advised
from kibitz.data.positions import games_for_core, replaying
from kibitz.data.training_set import TrainingSet
from kibitz.model.book import move_keys
from kibitz.records.advice import SOFTNESS
from kibitz.records.table import per_ply

#: For a move played, and for a teacher's shares: the weight of a choice's cross-entropy, against
#: 1 for a scored position's squared error; and the log-odds that make a move e times as likely.
_WEIGHTS, _SOFTNESSES = torch.tensor([0.005, 0.04]), torch.tensor([1 / 8, 2 * SOFTNESS])
#: A choice takes ten times a position's room. So they come from a few row groups at a time, for
#: so many draws.
_GROUPS, _DRAWS = 2, 300_000
#: The first moves follow fashion. To learn from them makes every rare opening a mistake.
_BOOK_PLIES = 8


class Choices(NamedTuple):
    samples: Samples
    #: Of the runs.
    numbers: NDArray[np.uintp]
    #: [runs, RUN] The favourite is first.
    shares: NDArray[np.float32]

    @property
    def size(self) -> int:
        return len(self.numbers)

    def take(self, places: NDArray[np.int64]) -> "Choices":
        return Choices(self.samples, self.numbers[places], self.shares[places])

    def loss(self, log_odds: Tensor) -> Tensor:
        """Summed. A favoured move should leave the opponent worse off than the others would."""
        log_odds, shares = log_odds.view(-1, Samples.RUN), torch.from_numpy(self.shares)
        is_advised = shares[:, 1] > 0
        weights, softness = _WEIGHTS[is_advised.long()], _SOFTNESSES[is_advised.long()]
        # A teacher ranks the moves of a game that is decided too, where little hangs on them.
        doubt = 1 - torch.tanh(log_odds.detach().mean(1) / 2).square()
        weights = torch.where(is_advised, weights * doubt.square(), weights)
        # The root suits the doubled softness, and lets poor moves count as well.
        targets = F.normalize(shares.sqrt(), p=1)
        return weights @ F.cross_entropy(log_odds / -softness[:, None], targets, reduction="none")

    def described(self, log_odds: NDArray[np.float32]) -> str:
        runs = log_odds.reshape(-1, Samples.RUN)
        return (
            f"Of {Samples.RUN} quiet moves it likes the one played, or advised, best "
            f"{np.mean(runs[:, 0] < runs[:, 1:].min(1)):.1%} of the time; "
            f"chance is {1 / Samples.RUN:.1%}."
        )


def choices_in(data: TrainingSet, tables: Iterable[pa.Table], seed: int) -> Choices:
    """All of them. The `seed` picks the moves that nobody favours.

    Self-play has its scores, and its quick moves would only thin out those of real games.
    """
    samples, has_real_games = Samples(data.game.name), _real_games(data) > 0
    found = [np.empty((0, Samples.RUN), np.float32)]
    for table in tables:
        games = table.filter(~Advised(table).is_self_play) if has_real_games and table else table
        found += [_added(samples, games, seed)] if games else []
    shares = np.concatenate(found)
    return Choices(samples, np.arange(len(shares), dtype=np.uintp), shares)


def _added(samples: Samples, table: pa.Table, seed: int) -> NDArray[np.float32]:
    """The shares of the choices that it adds."""
    setups, played, lengths = games_for_core(table)
    offsets, favourites, shares = Advised(table).favourites(played)
    wanted = per_ply(table, "chosen", True) & (columns.ply_numbers(table) >= _BOOK_PLIES)
    with replaying():
        plies, moves = samples.add_choices(
            (setups, played, lengths, wanted), offsets, favourites, seed
        )
    owners = np.repeat(np.arange(len(wanted), dtype=np.uint64), np.diff(offsets))
    known, sought = move_keys(owners, favourites), move_keys(plies.repeat(Samples.RUN), moves)
    order = known.argsort()
    places = order[known[order].searchsorted(sought).clip(max=len(order) - 1)]
    found = np.where(known[places] == sought, shares[places], 0).reshape(-1, Samples.RUN)
    return np.asarray(found / found.sum(1, keepdims=True), np.float32)


def _real_games(data: TrainingSet) -> int:
    return data.games - data.teaching.self_play_games


def choice_batches(data: TrainingSet, size: int, seed: int, first_step: int) -> Iterator[Choices]:
    """So many choices for each step. They depend only on the seed and the step's number."""
    steps, order = max(_DRAWS // size, 1), np.random.default_rng(seed).permutation(data.groups)
    groups = min(_GROUPS * data.games // (_real_games(data) or data.games), len(order))
    for turn in count(first_step // steps):
        own = order.take(np.arange(groups) + turn * groups, mode="wrap")
        choices = choices_in(data, data.games_in(sorted(own.tolist())), turn)
        for step in range(max(turn * steps, first_step), (turn + 1) * steps):
            random = np.random.default_rng([seed, step])
            yield choices.take(random.integers(choices.size or 1, size=min(size, choices.size)))
