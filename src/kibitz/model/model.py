"""Opens a trained model, and predicts moves and results with it."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from itertools import islice, repeat
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError

from kibitz._core import Board
from kibitz.data.encodings import ENCODINGS
from kibitz.errors import KibitzError
from kibitz.files import StrPath
from kibitz.games import GAMES, forced_outcome, opponent
from kibitz.inputs import Inputs
from kibitz.inputs.circumstances import Circumstances
from kibitz.inputs.encoding import TEACHER
from kibitz.inputs.ratings import Rating
from kibitz.model.bundled import bundled_path, model_path
from kibitz.model.evaluator import Evaluator
from kibitz.model.file import ModelFile, damaged
from kibitz.model.graph import Graph
from kibitz.model.outputs import Outputs
from kibitz.model.ratings import Ratings

_BATCH_SIZE = 256
_HEAD_PREDICTS = {"policy": "moves", "value": "results"}


class MoveProbability(NamedTuple):
    """A legal move in engine notation, and the probability that it is played."""

    move: str
    probability: float


@dataclass(frozen=True)
class Prediction:
    """What a model expects in one position.

    Once the game is over, the list of moves is empty and the result is certain. Before that, a
    field is None if the model has no head for it.

    Attributes:
        moves: Every legal move, likeliest first. Each entry has a `move` and its `probability`.
        win: The probability that the side to move wins.
        draw: The probability of a draw.
        loss: The probability that the side to move loses.
    """

    moves: list[MoveProbability] | None
    win: float | None
    draw: float | None
    loss: float | None

    def as_dict(self) -> dict[str, Any]:
        """Return the document that `kibitz predict --json` prints."""
        return {**asdict(self), "moves": self.moves and [move._asdict() for move in self.moves]}


class Model:
    """A trained network, as `kibitz.load` and `kibitz.train` return it.

    Attributes:
        name: The path or the bundled name that it was opened by.
        game: "chess", "shogi" or "gomoku".
        heads: The network's outputs: a list that has "policy" if it predicts moves, and "value" if
            it predicts results.
        is_evaluator: Whether it is an NNUE, which scores positions for alpha-beta search.
        encoding: The encoding that turns boards into its inputs.
        file: The contents of its .kibitz file.
    """

    def __init__(self, file: ModelFile, name: str, threads: int | None = None) -> None:
        manifest = file.manifest
        self.file, self.name, self._threads = file, name, threads
        self.game = manifest.game
        self.heads = manifest.architecture.heads
        self.is_evaluator = manifest.is_evaluator
        self.encoding = ENCODINGS[manifest.encoding.name, manifest.encoding.version](
            GAMES[self.game], manifest.size, file.vocabulary
        ).with_settings(manifest.encoding.settings)

    @cached_property
    def ratings(self) -> Ratings:
        """Return the ratings that the model has learnt."""
        return Ratings(self.file.manifest, self.name)

    def __repr__(self) -> str:
        return f"<kibitz {self.game} model {self.name!r}>"

    @property
    def info(self) -> dict[str, Any]:
        """Return the document that `kibitz info MODEL --json` prints."""
        document: dict[str, Any] = json.loads(self.file.manifest_json())
        return document

    @property
    def architecture(self) -> dict[str, Any]:
        """Return the network's `name`, `arguments`, `heads`, `parameters` and `precision`."""
        section: dict[str, Any] = self.info["architecture"]
        return section

    def save(self, path: StrPath) -> None:
        """Write the model as a .kibitz file.

        Args:
            path: The file to write.

        Raises:
            KibitzError: If `path` cannot be written, or holds something other than a model.
        """
        self.file.write(Path(path))

    def predict(
        self,
        moves: str | Iterable[str] = (),
        *,
        start: str | None = None,
        rating: int | str | None = None,
        rules: str | None = None,
        size: int | None = None,
        time_control: str | None = None,
        clock: float | None = None,
        opponent: int | str | None = None,
    ) -> Prediction:
        """Predict the next move and the result of a game.

        Args:
            moves: The moves so far, as one text or as a list. They may be written as people write
                them ("e4") or as engines do ("e2e4").
            start: The FEN or SFEN that the moves start from.
            rating: The rating of the player to imitate. It may name its scale, as in "fide:2400".
            rules: The rules, by default those of most of the training games.
            size: The size of a gomoku board, by default that of the training games.
            time_control: The time control in seconds, such as "180+2".
            clock: The seconds that the mover has left.
            opponent: The other player's rating.

        Returns:
            The probability of each legal move, and of each result.

        Raises:
            KibitzError: If a move is illegal, an argument cannot be read, or the model is damaged.
        """
        return self.predict_batch(
            [moves],
            starts=[start],
            rating=rating,
            rules=rules,
            size=size,
            time_control=time_control,
            clock=clock,
            opponent=opponent,
        )[0]

    def predict_batch(
        self,
        games: Sequence[str | Iterable[str]],
        *,
        starts: Sequence[str | None] | None = None,
        rating: int | str | None = None,
        rules: str | None = None,
        size: int | None = None,
        time_control: str | None = None,
        clock: float | None = None,
        opponent: int | str | None = None,
    ) -> list[Prediction]:
        """Do what `predict` does for many games, which is much faster than one by one.

        The arguments that are not listed here are those of `predict`, and apply to every game.

        Args:
            games: The moves so far of each game.
            starts: The FEN or SFEN that each game starts from, or None for the usual start.

        Returns:
            A prediction for each game, in order.

        Raises:
            KibitzError: If `predict` would raise it, or `starts` and `games` differ in length.
        """
        mover = self._mover(rating, time_control, clock, opponent)
        all_boards = self._boards(games, starts, rules, size)
        predictions = []
        while boards := list(islice(all_boards, _BATCH_SIZE)):
            results = [_certain_result(board) for board in boards]
            running = [board for board, result in zip(boards, results, strict=True) if not result]
            predicted = iter(self._predictions(running, *mover) if running else ())
            predictions += [result or next(predicted) for result in results]
        return predictions

    def encode(
        self,
        games: Sequence[str | Iterable[str]],
        *,
        starts: Sequence[str | None] | None = None,
        rating: int | str | None = None,
        rules: str | None = None,
        size: int | None = None,
        time_control: str | None = None,
        clock: float | None = None,
        opponent: int | str | None = None,
    ) -> tuple[dict[str, NDArray[Any]], list[list[str]]]:
        """Turn positions into the inputs of the ONNX file that `export` writes.

        The arguments are those of `predict_batch`.

        Returns:
            The input arrays by name, and each position's legal moves in the order of the graph's
            `policy` output.

        Raises:
            KibitzError: If `predict_batch` would raise it, there is no game, or a game is over.
        """
        boards = list(self._boards(games, starts, rules, size))
        if not boards or any(map(forced_outcome, boards)):
            raise KibitzError("Give one game or more, none of which is over.")
        inputs = self.encoding.encode(boards, *self._mover(rating, time_control, clock, opponent))
        codes = zip(boards, np.split(inputs.moves, inputs.offsets[1:-1]), strict=True)
        moves = [list(map(board.text, own.tolist())) for board, own in codes]
        return inputs.arrays(self._graph.input_names), moves

    def _boards(
        self,
        games: Sequence[str | Iterable[str]],
        starts: Sequence[str | None] | None,
        rules: str | None,
        size: int | None,
    ) -> Iterator[Board]:
        if starts is not None and len(starts) != len(games):
            raise KibitzError(f"There are {len(games)} games but {len(starts)} starts.")
        return map(partial(self.board, rules=rules, size=size), games, starts or repeat(None))

    def _mover(
        self,
        rating: int | str | None,
        time_control: str | None,
        clock: float | None,
        opponent: int | str | None,
    ) -> tuple[Rating | None, Circumstances]:
        """Return the mover's rating and circumstances, in the form that an encoding takes."""
        ratings = map(self.ratings.parse, (rating, opponent))
        return self.ratings.resolve(rating), Circumstances.typed(time_control, clock, *ratings)

    def _predictions(
        self, boards: list[Board], rating: Rating | None, circumstances: Circumstances
    ) -> Iterable[Prediction]:
        inputs = self.encoding.encode(boards, rating, circumstances)
        outputs = self.outputs(inputs)
        chances, logits = outputs.chances(), outputs.policy
        probabilities = None if logits is None else np.exp(inputs.log_softmax(logits))
        for i, board in enumerate(boards):
            moves = None
            if logits is not None and probabilities is not None:
                start, end = inputs.offsets[i : i + 2]
                order = start + np.argsort(-logits[start:end], kind="stable")
                texts = map(board.text, inputs.moves[order].tolist())
                moves = list(map(MoveProbability, texts, probabilities[order].tolist()))
            yield Prediction(moves, *([None] * 3 if chances is None else chances[i].tolist()))

    def outputs(self, inputs: Inputs) -> Outputs:
        """Run the network on an encoded batch.

        Args:
            inputs: The `inputs` of a `Batch` in the model's encoding.

        Returns:
            The logits, as `policy` (one for each legal move) and `value` (the mover's win, draw
            and loss in each position). A bot's opening book is mixed into `policy`.

        Raises:
            KibitzError: If the model is damaged.
        """
        outputs, book = self._graph.outputs(self.ratings.on_known_scales(inputs)), self.file.book
        return book.mixed_into(outputs, inputs) if book else outputs

    def at(self, rating: Rating | None) -> Callable[[Inputs], Outputs]:
        """Return a version of `outputs` that gives every mover `rating`, which may be None."""

        def outputs(inputs: Inputs) -> Outputs:
            ratings = np.zeros_like(inputs.ratings) + (rating.row() if rating else 0)
            return self.outputs(replace(inputs, ratings=ratings))

        return outputs

    @cached_property
    def on_one_thread(self) -> "Model":
        """Return a model that runs on the caller's thread, for callers with many threads."""
        return self if self._threads == 1 else Model(self.file, self.name, threads=1)

    def warm_up(self) -> None:
        """Load the graph now, so that no time is lost on it while a game's clock runs."""
        _ = self._graph

    @property
    def imitates(self) -> bool:
        """Return whether the model has ever learnt from records, and not from self-play alone."""
        return self.file.manifest.play.imitates

    def strongest(self, boards: Sequence[Board]) -> Inputs:
        """Encode the boards for the strongest player that the model can imitate.

        That is its teacher if it had one. Otherwise it is the top rating on the scale that it saw
        most of.
        """
        if self.file.manifest.play.taught:
            inputs = self.encoding.encode(boards)
            inputs.players[:] = TEACHER
            return inputs
        return self.encoding.encode(boards, self.ratings.best())

    def board(
        self,
        moves: str | Iterable[str] = (),
        start: str | None = None,
        rules: str | None = None,
        size: int | None = None,
    ) -> Board:
        """Return the board after `moves`, by default with the model's own rules and size."""
        manifest = self.file.manifest
        size = manifest.size if size is None and not start else size
        return GAMES[self.game].board(moves, start, rules or manifest.rules, size)

    def require_game(self, game: str, verb: str) -> None:
        """Raise KibitzError unless the model is for `game`. `verb` says what it was to do."""
        if game != self.game:
            raise KibitzError(f"{self.name} is a {self.game} model, so it cannot {verb} {game}.")

    def require_head(self, head: str, purpose: str) -> None:
        """Raise KibitzError unless the model has `head`. `purpose` names what needs it."""
        if head not in self.heads:
            arch = self.file.manifest.architecture.name
            raise KibitzError(
                f"{purpose} needs a model that predicts {_HEAD_PREDICTS[head]}, and {self.name} "
                f"({arch}) predicts only {_HEAD_PREDICTS[self.heads[0]]}."
            )

    @cached_property
    def evaluator(self) -> Evaluator:
        """Return the model's NNUE. Only a model that `is_evaluator` has one."""
        try:
            return Evaluator.from_bytes(self.game, self.file.weights)
        except (SafetensorError, LookupError, TypeError, ValueError) as cause:
            raise damaged(self.name) from cause

    @cached_property
    def _graph(self) -> Graph | Evaluator:
        """Load the network, and check on a trial position that it has the manifest's heads."""
        if self.is_evaluator:
            return self.evaluator
        try:
            graph = Graph(self.file.graph, self._threads)
            tried = graph.outputs(self.encoding.example(1))
        except Exception as cause:
            raise damaged(self.name) from cause
        if self.heads != [head for head in _HEAD_PREDICTS if getattr(tried, head) is not None]:
            raise damaged(self.name)
        return graph


ModelLike: TypeAlias = Model | StrPath


def load(path: StrPath) -> Model:
    """Open a model. No code in its file is ever run.

    Args:
        path: The path of a .kibitz file, or the name of a bundled model, such as "chess".

    Returns:
        The model.

    Raises:
        KibitzError: If the file is missing or damaged, or needs a newer kibitz.
    """
    return Model(ModelFile.read(model_path(path)), str(path))


def load_bundled(name: str) -> Model:
    """Open a bundled model for use as a default. No file in the working folder stands in for it."""
    return Model(ModelFile.read(bundled_path(name)), name)


def as_model(given: ModelLike) -> Model:
    """Return `given` if it is a model already, and otherwise `load` it."""
    return given if isinstance(given, Model) else load(given)


def _certain_result(board: Board) -> Prediction | None:
    """Return the prediction for a game that is over, or None if the game goes on."""
    if not (outcome := forced_outcome(board)):
        return None
    winners = (board.turn, "draw", opponent(board.turn))
    return Prediction([], *(float(outcome.winner == winner) for winner in winners))
