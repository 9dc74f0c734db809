"""Makes a model stronger by rounds of self-play and training, as AlphaZero does."""

import shutil
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from kibitz.arena.conditions import check_ranges, empty_board
from kibitz.errors import KibitzError, check_choice, check_seed
from kibitz.files import Output, StrPath, open_output
from kibitz.games import game_named
from kibitz.model.bundled import model_path
from kibitz.model.curves import curves_kind
from kibitz.model.evaluator import NNUE
from kibitz.model.file import MODEL
from kibitz.model.model import Model, ModelLike, as_model
from kibitz.selfplay.cluster import pool_at
from kibitz.selfplay.cycle import Cycle
from kibitz.selfplay.methods import AlphaBetaSearch, Method, TreeSearch
from kibitz.selfplay.rounds import COLUMNS, Round, Rounds, write_elo
from kibitz.training.devices import choose_device
from kibitz.training.planning import preflight


@dataclass(frozen=True)
class Improved:
    """The outcome of `improve`.

    Attributes:
        rounds: The finished rounds, in order.
        interrupted: Whether Ctrl-C ended the run.
        output: The path where the model was saved. An interrupted run saves beside any finished
            model.
        is_unchanged: Whether the output is the given model, because no network proved stronger.
    """

    rounds: list[Round]
    interrupted: bool
    output: str | None = None
    is_unchanged: bool = False

    def as_dict(self) -> dict[str, Any]:
        """Return the document that `kibitz improve --json` prints."""
        return asdict(self)


def improve(
    model: ModelLike | None,
    output: StrPath,
    *,
    minutes: float,
    game: str | None = None,
    rules: str | None = None,
    size: int | None = None,
    arch: str | None = None,
    nodes: int | None = None,
    curves: StrPath | None = None,
    parallel: int | None = None,
    ray: str | None = None,
    device: str = "auto",
    seed: int = 0,
    on_progress: Callable[[float], None] | None = None,
) -> Improved:
    """Make a model stronger by playing it against itself, or learn a game from nothing.

    The model and the curves are saved after every round. Until the last round, they are saved
    beside any finished result that is there. A run that was stopped or killed resumes when it is
    started again.

    Args:
        model: The model to start from, or None to learn `game` from nothing.
        output: The model file to write. It gets the best network if that beats `model` in a fresh
            match with 95% confidence, and otherwise a copy of `model`.
        minutes: The time for the whole run.
        game: "chess", "shogi" or "gomoku", if there is no model.
        rules: The rules, by default the model's.
        size: The size of a gomoku board, by default the model's.
        arch: "default" or "nnue", if there is no model.
        nodes: How many positions to search for each move. The default is 16, or 300 for an
            "nnue".
        curves: A picture or CSV file to write, of the best network's Elo over time.
        parallel: The number of workers, by default one for each core.
        ray: The address of a Ray cluster to play on, or "auto".
        device: The device to train on, as for `train`.
        seed: The seed of the games and of training.
        on_progress: A function that is called with the share of the time that is spent.

    Returns:
        The rounds, and where the model was saved.

    Raises:
        KibitzError: If the settings do not suit the model, the model lacks a head that search
            needs, or another unfinished run is in the way.
    """
    check_ranges(minutes=minutes, parallel=parallel)
    check_seed(seed)
    if model is None and not game:
        raise KibitzError("Name a model to improve, or a --game to learn from nothing.")
    start, path = None if model is None else as_model(model), Path(output)
    kind = _method_for(start, arch)
    nodes = kind.USUAL_NODES if nodes is None else nodes
    if not 2 <= nodes <= kind.MAX_NODES:
        raise KibitzError(f"--nodes must be from 2 to {kind.MAX_NODES:,}.")
    if not (start or rules):
        rules = game_named(game or "").rules[0]
    empty = empty_board([start or "random"], game, rules, size)
    choose_device(device)

    with ExitStack() as stack:
        reads = [model_path(start.name)] if start else []
        saved = stack.enter_context(open_output(path, MODEL, reads))
        drawn = None
        if curves:
            drawn = stack.enter_context(open_output(curves, curves_kind(curves, COLUMNS), reads))
        workers = stack.enter_context(pool_at(ray, parallel))
        board = f"{empty.game} {empty.rules} {empty.size}" + f" {NNUE}" * (kind is AlphaBetaSearch)
        rounds = Rounds(path, start, {"board": board, "seed": seed})
        if start and not rounds.network(rounds.best):
            start.save(rounds.path(0, "kibitz"))
        cycle = Cycle(rounds, workers, kind(empty, nodes), 60 * minutes, seed, device, on_progress)
        is_interrupted = False
        try:
            while cycle.has_time:
                cycle.play_round()
                if cycle.has_time:
                    _publish(rounds, saved, drawn, is_finished=False)
            cycle.play_final_match()
        except KeyboardInterrupt:
            if not rounds.done:
                raise
            is_interrupted = True
        _publish(rounds, saved, drawn, is_finished=not is_interrupted)
        if not is_interrupted:
            shutil.rmtree(rounds.folder)
    return Improved(rounds.done, is_interrupted, str(saved.saved), not rounds.proven)


def _method_for(start: Model | None, arch: str | None) -> type[Method]:
    """Return the method that suits the model, or `arch` if there is no model."""
    if not start:
        check_choice("architecture to improve from nothing", arch or "default", ("default", NNUE))
        return AlphaBetaSearch if arch == NNUE else TreeSearch
    if (own := preflight.architecture_of(start)) != (arch or own):
        raise KibitzError(f"{start.name} has the architecture {own}. Leave out --arch.")
    if start.is_evaluator:
        return AlphaBetaSearch
    for head in ("policy", "value"):
        start.require_head(head, "improve")
    return TreeSearch


def _publish(rounds: Rounds, model: Output, curves: Output | None, *, is_finished: bool) -> None:
    """Write the network that has proved strongest, and the curves if they were asked for."""
    proven = rounds.network(rounds.proven)
    assert proven
    model.is_finished = is_finished
    proven.file.write(model)
    if curves:
        curves.is_finished = is_finished
        write_elo(rounds.done, curves)
