"""Runs the networks of Stockfish and YaneuraOu in PyTorch, to score the evaluator's samples.

An engine that is asked through its protocol scores a few thousand positions a second. Its network
alone, run on a whole batch, scores tens of times as many on one core, and can use a GPU.

A sample is known only by the evaluator's own inputs, which each game's `position/inputs.rs` in the
core defines. They say where every piece stands, so each teacher's inputs follow from them.
"""

from abc import ABC, abstractmethod
from io import BytesIO
from itertools import product
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F  # noqa: N812

from kibitz._core import Samples, sparse_layout
from kibitz.nets.nnue import FlatRuns

#: In both engines, an activation is a whole number up to `_TOP`, a hidden layer's sums are divided
#: by `_WEIGHT_ONE`, and the last layer's by `_OUTPUT_ONE`.
_TOP, _WEIGHT_ONE, _OUTPUT_ONE = 127, 64, 16

Layer = tuple[Tensor, Tensor]


class TeacherNetwork(ABC):
    """An engine's network on a device. The two engines' files have the same kind of layout."""

    #: The file's size tells the right network from others.
    file_bytes: int

    def __init__(self, path: Path, device: torch.device) -> None:
        if path.stat().st_size != self.file_bytes:
            raise SystemExit(f"{path} is not the network that {type(self).__name__} expects.")
        self.device, self._file = device, BytesIO(path.read_bytes())
        _version, _hash, description_bytes = self._read("<i4", 3).tolist()
        self._file.read(description_bytes)

    def _read(self, dtype: str, *shape: int) -> Tensor:
        data = bytearray(self._file.read(np.dtype(dtype).itemsize * int(np.prod(shape))))
        return torch.from_numpy(np.frombuffer(data, dtype).reshape(shape)).to(self.device)

    def _skip_hash(self) -> None:
        self._read("<i4", 1)

    def _read_layer(self, outputs: int, inputs: int) -> Layer:
        biases = self._read("<i4", outputs).float()
        return self._read("i1", outputs, inputs).float(), biases

    @abstractmethod
    def _log_odds(self, runs: FlatRuns) -> Tensor: ...

    def log_odds(self, samples: Samples) -> np.ndarray:
        """Return the mover's log-odds in every sample."""
        numbers = np.arange(len(samples.firsts()), dtype=np.uintp)
        # On a CPU, small batches stay in the cache.
        size = 32 if self.device.type == "cpu" else 8192
        batches = (numbers[first : first + size] for first in range(0, len(numbers), size))
        found = [self._log_odds(FlatRuns.of(samples, each, self.device)) for each in batches]
        return torch.cat(found).cpu().numpy()


def _activated(sums: Tensor) -> Tensor:
    return (sums / _WEIGHT_ONE).floor().clamp(0, _TOP)


class Stockfish(TeacherNetwork):
    """The network of Stockfish 15.1, as its command `export_net FILE` writes it."""

    file_bytes = 47_001_499
    _WIDTH, _BUCKETS = 1024, 8
    #: There is an input for each of 32 squares of the king, 11 kinds of piece and 64 squares.
    _INPUTS_PER_KING = 11 * 64
    #: One unit of log-odds is this many of the network's units with only the kings on the board,
    #: and the second number with all 32 pieces. These fit the scores in Lichess's analysed games.
    _SCALES = (400, 520)

    def __init__(self, path: Path, device: torch.device) -> None:
        super().__init__(path, device)
        self._skip_hash()
        self._biases = self._read("<i2", self._WIDTH)
        self._rows = self._read("<i2", 32 * self._INPUTS_PER_KING, self._WIDTH).half()
        self._material = self._read("<i4", len(self._rows), self._BUCKETS).float()
        stacks = []
        for _ in range(self._BUCKETS):
            self._skip_hash()
            stacks.append([self._read_layer(*each) for each in ((16, 1024), (32, 32), (1, 32))])
        #: Each layer has the weights and the biases of all the buckets, one after another.
        self._layers = [tuple(map(torch.cat, zip(*each))) for each in zip(*stacks)]  # noqa: B905
        self._pieces = self._piece_table().to(device)

    @staticmethod
    def _piece_table() -> Tensor:
        """Return rows whose sum is a board, on which a piece is 1 + 2 x role + owner."""
        table = torch.zeros(len(sparse_layout("chess")["worths"]), 64)
        zones = table[1:].view(-1, 2, 7, 64, 64)
        for owner, role in product(range(2), range(6)):
            zones[:, owner, role] = (1 + 2 * role + owner) * torch.eye(64)
        return table

    def _log_odds(self, runs: FlatRuns) -> Tensor:
        views = torch.stack([runs.movers, runs.movers ^ 1], 1).flatten()
        boards = runs.sums(self._pieces).index_select(0, views).long() - 1
        kings, counts = (boards == 10).int().argmax(1), (boards >= 0).sum(1)
        view, square = (boards >= 0).nonzero(as_tuple=True)
        # Stockfish numbers the king's squares from the far rank, gives both kings one kind, and
        # mirrors the board to the other wing than the evaluator does.
        firsts = self._INPUTS_PER_KING * (28 - 4 * (kings // 8) + kings % 8)
        inputs = firsts[view] + 64 * boards[view, square].clamp(max=10) + (square ^ 7)
        sums, material = (
            F.embedding_bag(inputs, table, counts.cumsum(0) - counts, mode="sum")
            for table in (self._rows, self._material)
        )
        left, right = sums.short().add_(self._biases).clamp_(0, _TOP).chunk(2, 1)
        units = (left * right).bitwise_right_shift_(7).view(-1, self._WIDTH).float()
        pieces, every = counts[::2], torch.arange(len(units), device=self.device)
        buckets = (pieces - 1) // 4

        def through(layer: int, values: Tensor) -> Tensor:
            outputs = F.linear(values, *self._layers[layer])
            return outputs.view(len(values), self._BUCKETS, -1)[every, buckets]

        hidden, direct = through(0, units).split([15, 1], 1)
        squares = (hidden.square() / (128 * _WEIGHT_ONE**2)).floor().clamp(max=_TOP)
        hidden = F.pad(torch.cat([squares, _activated(hidden)], 1), (0, 2))
        positional = through(2, _activated(through(1, hidden)))
        positional += direct * (600 * _OUTPUT_ONE / (_TOP * _WEIGHT_ONE))
        own, other = material.view(-1, 2, self._BUCKETS)[every, :, buckets].unbind(1)
        bare, full = self._SCALES
        scales = bare + (full - bare) * (pieces - 2) / 30
        return (positional[:, 0] + (own - other) / 2) / _OUTPUT_ONE / scales


class YaneuraOu(TeacherNetwork):
    """YaneuraOu's K-P network, which is the file eval/nn.bin beside the program.

    The rules of shogi are the same in a mirror and this network is not, so its scores of a position
    and of the mirror image are averaged.
    """

    file_bytes = 893_917
    _INPUTS, _WIDTH = 1710, 256
    #: One unit of log-odds is this many of the network's units.
    _SCALE = 600
    #: These tuples have an entry for each kind of piece in the evaluator's order. The first has the
    #: place of the kind among the network's kinds, in which a promoted minor piece is a gold.
    _PLACES = (0, 1, 2, 3, 5, 7, 4, 9, 4, 6, 8)
    #: The network's first input for the kind in its own hand and in the opponent's, and the most
    #: pieces of the kind that a hand can hold.
    _HANDS = (
        (1, 20, 18),
        (39, 44, 4),
        (49, 54, 4),
        (59, 64, 4),
        (79, 82, 2),
        (85, 88, 2),
        (69, 74, 4),
    )
    _FIRST_ON_BOARD = 90

    def __init__(self, path: Path, device: torch.device) -> None:
        super().__init__(path, device)
        self._skip_hash()
        biases = self._read("<i2", 1, self._WIDTH)
        rows = self._read("<i2", self._INPUTS, self._WIDTH)
        self._skip_hash()
        self._layers = [self._read_layer(*each) for each in ((32, 512), (32, 32), (1, 32))]
        rows = torch.cat([rows, biases, torch.zeros_like(biases)]).float()
        self._table = rows[self._inputs().to(device)].flatten(1)

    def _inputs(self) -> Tensor:
        """Return the network's row for each of the evaluator's inputs, as [input, mirror, side].

        The two rows after the network's own are the biases and a row of zeros.
        """
        inputs = torch.full((len(sparse_layout("shogi")["worths"]), 2, 2), self._INPUTS + 1)
        inputs[0] = self._INPUTS
        on_board = inputs[1 : 1 + 2 * len(self._PLACES) * 81].view(2, -1, 81, 2, 2)
        in_hand, squares = inputs[-256:].view(2, 128, 2, 2), torch.arange(81).view(9, 9)
        for owner, side in product(range(2), range(2)):
            for mirror, (kind, place) in product(range(2), enumerate(self._PLACES)):
                # The opponent sees the board turned through half a circle.
                seen = squares.flip([0] * (mirror ^ side) + [1] * side).flatten()
                first = self._FIRST_ON_BOARD + 81 * (2 * place + (owner ^ side))
                on_board[owner, kind, :, mirror, side] = first + seen
            held = [each[owner ^ side] + at for each in self._HANDS for at in range(each[2])]
            in_hand[owner, : len(held), :, side] = torch.tensor(held)[:, None]
        return inputs

    def _log_odds(self, runs: FlatRuns) -> Tensor:
        values = runs.sums(self._table).index_select(0, runs.movers).clamp_(0, _TOP)
        values = values.view(-1, 2, 2 * self._WIDTH)
        for layer in self._layers[:-1]:
            values = _activated(F.linear(values, *layer))
        return F.linear(values, *self._layers[-1]).mean((1, 2)) / (_OUTPUT_ONE * self._SCALE)
