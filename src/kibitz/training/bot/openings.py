"""A person's opening book."""

import numpy as np

from kibitz.data import columns
from kibitz.data.positions import Batch, Positions
from kibitz.data.training_set import TrainingSet
from kibitz.model.book import Book, move_keys
from kibitz.model.measures import Network, mean_loss
from kibitz.records.table import narrowed

_PLIES = 30
#: What one game's move may add to a probability.
_WEIGHTS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2)


def fitted_book(data: TrainingSet, network: Network, unseen: list[Batch]) -> Book:
    """Of the training games, with the weight that helps `network` most on the `unseen` ones."""
    keys = [np.empty(0, np.uint64)]
    for table in data.tables():
        if (openings := narrowed(table, columns.ply_numbers(table) < _PLIES)).num_rows:
            keys.append(move_keys(*Positions(openings).keys_and_moves(data.symmetries)))
    distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
    guesses = {id(batch.inputs): network(batch.inputs) for batch in unseen}

    def loss_with(book: Book) -> float:
        return mean_loss(lambda inputs: book.mixed_into(guesses[id(inputs)], inputs), unseen)

    return min(
        (Book(distinct, each * counts.astype(np.float32)) for each in _WEIGHTS), key=loss_with
    )
