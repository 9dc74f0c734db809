"""Bare boards, seen from the mover's side, with one fixed label for each possible move."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz import _core
from kibitz.inputs.encoding import Encoding, Inputs, common_fields


@dataclass(frozen=True)
class LabelledInputs(Inputs):
    #: [B, rows, columns, planes]
    planes: NDArray[np.uint8]
    #: [M] The move's kind x the number of squares + its destination.
    labels: NDArray[np.int64]


class _Labelled(Encoding):
    def shapes(self) -> dict[str, int]:
        _, size, _, planes = self.example().arrays(["planes"])["planes"].shape
        return {"planes": planes, "size": size, "labels": self.game.layout.move_kinds * size**2}

    def _encode(self, boards: list[_core.Board]) -> LabelledInputs:
        arrays, layout, size = _core.raw(boards), self.game.layout, boards[0].size
        common = common_fields(arrays)
        is_second = np.array([board.turn != self.game.first for board in boards])
        squares = arrays["squares"].reshape(len(boards), size, size)
        squares[is_second] = np.flip(squares[is_second], tuple(1 + axis for axis in layout.flips))
        hands = arrays["hands"].reshape(len(boards), 2, len(layout.hand))
        return LabelledInputs(
            **common,
            planes=self._planes(squares, hands).astype(np.uint8),
            labels=layout.labels(common["moves"], is_second[common["owners"]], size),
        )

    @abstractmethod
    def _planes(self, squares: NDArray[np.int8], hands: NDArray[np.uint8]) -> NDArray[Any]: ...


class Pieces(_Labelled):
    """For the mover and then the opponent: a plane for each kind on the board, and for each piece
    that a hand can hold. In shogi these are the python-dlshogi book's 104 planes."""

    name = "pieces"

    def _planes(self, squares: NDArray[np.int8], hands: NDArray[np.uint8]) -> NDArray[Any]:
        layout, planes = self.game.layout, []
        for side, sign in enumerate((1, -1)):
            planes.append(squares[..., None] == sign * (np.array(layout.pieces, np.int8) + 1))
            for kind, most in layout.hand.items():
                held = hands[:, side, kind, None, None, None] > np.arange(most)
                planes.append(np.broadcast_to(held, (*squares.shape, most)))
        return np.concatenate(planes, -1)


class OnePlane(_Labelled):
    """The opponent's kinds are numbered from 1 and the mover's follow. Hands are not shown.

    For black's moves in gomoku this is CNNGomoku's plane: black 2, white 1.
    """

    name = "one-plane"

    def _planes(self, squares: NDArray[np.int8], hands: NDArray[np.uint8]) -> NDArray[Any]:
        return np.where(squares > 0, squares + len(self.game.layout.pieces), -squares)[..., None]
