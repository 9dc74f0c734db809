import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz._core import Board
from kibitz.errors import KibitzError
from kibitz.files import StrPath
from kibitz.games import GAMES, opponent
from kibitz.games.inputs import Inputs
from kibitz.machine import usable_cores
from kibitz.model.file import ModelFile, damaged

#: A logit for each legal move, [M], and logits of a win, draw and loss for each mover, [B, 3].
Outputs = tuple[NDArray[np.float32], NDArray[np.float32]]

_BATCH = 256


class MoveProbability(NamedTuple):
    move: str
    probability: float


@dataclass(frozen=True)
class Prediction:
    """Every legal move, likeliest first, and the chances of the side to move.

    Once the game is over there are no moves, and the result is certain.
    """

    moves: list[MoveProbability]
    win: float
    draw: float
    loss: float

    def as_dict(self) -> dict[str, Any]:
        return {**asdict(self), "moves": [move._asdict() for move in self.moves]}


class Model:
    """A trained network. `kibitz.load` and `kibitz.train` make one."""

    def __init__(self, file: ModelFile, name: str) -> None:
        self._file = file
        self.name = name
        self.game = file.manifest.game

    def __repr__(self) -> str:
        return f"<kibitz {self.game} model {self.name!r}>"

    @property
    def info(self) -> dict[str, Any]:
        """The document that `kibitz info MODEL --json` prints."""
        return asdict(self._file.manifest)

    def save(self, path: StrPath) -> None:
        self._file.write(Path(path))

    def predict(
        self,
        moves: str | Iterable[str] = (),
        *,
        start: str | None = None,
        rating: int | None = None,
        rules: str | None = None,
        size: int | None = None,
    ) -> Prediction:
        """What a player of `rating` would do after `moves`, in engine or usual notation.

        `start` is a FEN or SFEN. `rules` and `size` default to those of the training games.
        """
        return self.predict_batch([moves], starts=[start], rating=rating, rules=rules, size=size)[0]

    def predict_batch(
        self,
        games: Sequence[str | Iterable[str]],
        *,
        starts: Sequence[str | None] | None = None,
        rating: int | None = None,
        rules: str | None = None,
        size: int | None = None,
    ) -> list[Prediction]:
        """`predict` after each game's moves, many times faster than one by one."""
        check_rating(rating)
        if starts is not None and len(starts) != len(games):
            raise KibitzError(f"There are {len(games)} games but {len(starts)} starts.")
        manifest, predictions = self._file.manifest, []
        rules, size = rules or manifest.rules, manifest.size if size is None else size
        for first in range(0, len(games), _BATCH):
            boards = [
                GAMES[self.game].board(games[i], starts[i] if starts else None, rules, size)
                for i in range(first, min(first + _BATCH, len(games)))
            ]
            results = [_certain_result(board) for board in boards]
            running = [board for board, result in zip(boards, results, strict=True) if not result]
            predicted = iter(self._predictions(running, rating) if running else ())
            predictions += [result or next(predicted) for result in results]
        return predictions

    def _predictions(self, boards: list[Board], rating: int | None) -> Iterable[Prediction]:
        inputs = Inputs.of(boards, rating)
        logits, value_logits = self.outputs(inputs)
        probabilities = np.exp(inputs.log_softmax(logits))
        for board, start, end, chances in zip(
            boards, inputs.offsets, inputs.offsets[1:], softmax(value_logits), strict=False
        ):
            order = start + np.argsort(-logits[start:end], kind="stable")
            moves = map(board.text, inputs.moves[order].tolist())
            yield Prediction(
                list(map(MoveProbability, moves, probabilities[order].tolist())), *chances.tolist()
            )

    def outputs(self, inputs: Inputs) -> Outputs:
        """The network's raw answer for the `inputs` of a batch."""
        logits, value_logits = self._session.run(None, inputs.for_network())
        return logits, value_logits

    @cached_property
    def _session(self) -> Any:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = usable_cores()
        # Between calls the cores are wanted for making the next batch.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            return onnxruntime.InferenceSession(self._file.graph, options, ["CPUExecutionProvider"])
        except Exception as cause:  # Its errors share no base class.
            raise damaged(self.name) from cause


def load(path: StrPath) -> Model:
    """Opens a .kibitz file. No code in it is ever run."""
    return Model(ModelFile.read(Path(os.path.expanduser(path))), str(path))  # noqa: PTH111


def check_rating(rating: float | None) -> None:
    if rating is not None and not 0 < rating < 10_000:
        raise KibitzError(f"A rating of {rating} is outside 1 to 9999.")


def softmax(logits: NDArray[np.float32]) -> NDArray[np.float64]:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True), dtype=np.float64)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _certain_result(board: Board) -> Prediction | None:
    outcome = board.outcome()
    if not outcome or (not outcome.automatic and board.legal_moves()):
        return None
    winners = (board.turn, "draw", opponent(board.turn))
    return Prediction([], *(float(outcome.winner == winner) for winner in winners))
