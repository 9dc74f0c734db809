"""Teaches the evaluator to rank moves.

A choice is the set of positions after a few quiet moves, with a target probability, or share, for
each move. A teacher's advice gives the shares. Without advice, the move played has the whole share.
Records hold millions of choices, and these teach where pieces belong, which a small number of
scores cannot.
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
from kibitz.data.advised import EngineLabels
from kibitz.data.positions import games_for_core, replaying
from kibitz.data.training_set import TrainingSet
from kibitz.model.book import move_keys
from kibitz.records.advice import ADVICE_TEMPERATURE
from kibitz.records.table import per_ply

#: Each of these has one entry for a move played and one for a teacher's shares. A weight is that of
#: a choice's cross-entropy, against 1 for a scored position's squared error. A softness is the
#: difference in log-odds that makes a move e times as likely.
_WEIGHTS = (0.005, 0.04)
_SOFTNESSES = (1 / 8, 2 * ADVICE_TEMPERATURE)
#: A choice takes ten times the memory of a position. So only a few row groups are loaded at a time,
#: and they are replaced after `_DRAWS_PER_LOAD` choices have been drawn.
_GROUPS_IN_MEMORY = 2
_DRAWS_PER_LOAD = 300_000
#: The first moves follow fashion. Learning from them would make every rare opening look like a
#: mistake.
_BOOK_PLIES = 8


class MoveChoices(NamedTuple):
    """Some of the choices that the core holds, each as one run of positions."""

    samples: Samples
    #: The numbers of the runs within `samples`.
    numbers: NDArray[np.uintp]
    #: [runs, RUN] The share of each move. The favourite move comes first.
    shares: NDArray[np.float32]

    @property
    def size(self) -> int:
        return len(self.numbers)

    def take(self, places: NDArray[np.int64]) -> "MoveChoices":
        return MoveChoices(self.samples, self.numbers[places], self.shares[places])

    def loss(self, log_odds: Tensor) -> Tensor:
        """Return the summed loss, which is low if favoured moves leave the opponent worst off."""
        log_odds, shares = log_odds.view(-1, Samples.RUN), log_odds.new_tensor(self.shares)
        is_advised = shares[:, 1] > 0
        weights, softness = log_odds.new_tensor([_WEIGHTS, _SOFTNESSES])[:, is_advised.long()]
        # A teacher also ranks the moves of a game that is already decided. They matter little
        # there, so they get less weight.
        doubt = 1 - torch.tanh(log_odds.detach().mean(1) / 2).square()
        weights = torch.where(is_advised, weights * doubt.square(), weights)
        # The square root matches the doubled softness, and lets poor moves count as well.
        targets = F.normalize(shares.sqrt(), p=1)
        return weights @ F.cross_entropy(log_odds / -softness[:, None], targets, reduction="none")

    def described(self, log_odds: NDArray[np.float32]) -> str:
        """Return a sentence that says how often the network prefers the favourite move."""
        runs = log_odds.reshape(-1, Samples.RUN)
        return (
            f"Among {Samples.RUN} quiet moves, the network prefers the one that was played or "
            f"advised {np.mean(runs[:, 0] < runs[:, 1:].min(1)):.1%} of the time. A random choice "
            f"would get {1 / Samples.RUN:.1%}."
        )


def choices_in(data: TrainingSet, tables: Iterable[pa.Table], seed: int) -> MoveChoices:
    """Return all the choices in `tables`. The `seed` picks the moves that nobody favours.

    Self-play games are left out if there are real games too. Self-play has its scores, and its
    quick moves would only dilute those of real games.
    """
    samples, has_real_games = Samples(data.game.name), _real_games(data) > 0
    found = [np.empty((0, Samples.RUN), np.float32)]
    for table in tables:
        games = (
            table.filter(~EngineLabels(table).is_self_play) if has_real_games and table else table
        )
        found += [_added(samples, games, seed)] if games else []
    shares = np.concatenate(found)
    return MoveChoices(samples, np.arange(len(shares), dtype=np.uintp), shares)


def _added(samples: Samples, table: pa.Table, seed: int) -> NDArray[np.float32]:
    """Add the table's choices to `samples`, and return their shares."""
    setups, played, lengths = games_for_core(table)
    offsets, favourites, shares = EngineLabels(table).favourites(played)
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
    """Return the number of training games that are not self-play."""
    return data.games - data.teaching.self_play_games


def choice_batches(
    data: TrainingSet, size: int, seed: int, first_step: int
) -> Iterator[MoveChoices]:
    """Yield `size` choices for each step. They depend only on the seed and the step's number."""
    steps, order = (
        max(_DRAWS_PER_LOAD // size, 1),
        np.random.default_rng(seed).permutation(data.groups),
    )
    groups = min(_GROUPS_IN_MEMORY * data.games // (_real_games(data) or data.games), len(order))
    for turn in count(first_step // steps):
        own = order.take(np.arange(groups) + turn * groups, mode="wrap")
        choices = choices_in(data, data.games_in(sorted(own.tolist())), turn)
        for step in range(max(turn * steps, first_step), (turn + 1) * steps):
            random = np.random.default_rng([seed, step])
            yield choices.take(random.integers(choices.size or 1, size=min(size, choices.size)))
