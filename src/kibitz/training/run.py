"""`kibitz.train`: from records to a model file."""

import logging
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch

from kibitz import nets
from kibitz.data.filters import Filters
from kibitz.data.preparing import as_dataset
from kibitz.data.selection import Selection
from kibitz.data.training_set import TrainingSet
from kibitz.errors import KibitzError
from kibitz.files import StrPath, check_writable
from kibitz.games.inputs import Inputs
from kibitz.model.file import is_model
from kibitz.model.model import Model
from kibitz.model.scores import Evaluation, score
from kibitz.records import sources
from kibitz.records.report import Report
from kibitz.records.sources import Paths
from kibitz.records.table import numbers, without_comments
from kibitz.training.budget import Budget
from kibitz.training.checkpoint import Checkpoint, RunState
from kibitz.training.devices import choose_device, describe_device, using_threads
from kibitz.training.learner import Learner
from kibitz.training.loop import Loop, Progress, deferred_interrupt
from kibitz.training.options import Options
from kibitz.training.result import TrainedModel, TrainingReport, model_file
from kibitz.training.sizing import Size, choose_size, time_steps
from kibitz.words import counted

log = logging.getLogger(__name__)


def train(
    records: Paths,
    output: StrPath | None = None,
    *,
    minutes: float | None = None,
    samples: int | None = None,
    epochs: float | None = None,
    test: Paths | None = None,
    filters: Filters | None = None,
    arch: str = "default",
    blocks: int | None = None,
    channels: int | None = None,
    batch_size: int = 256,
    learning_rate: float = 1,
    seed: int = 0,
    threads: int | None = None,
    device: str = "auto",
    on_progress: Callable[[Progress], None] | None = None,
) -> TrainedModel:
    """Trains a network on `records`, and saves it if there is an `output`.

    The budget is one of `minutes`, `samples` and `epochs`; by default five minutes, or less on a
    small corpus. `test` games are never trained on, and are scored at the end without `filters`.
    `learning_rate` multiplies the default rates. Ctrl-C ends training early with a usable model,
    and a run with an `output` resumes when it is started again.
    """
    options = Options(
        minutes=minutes, samples=samples, epochs=epochs, arch=arch, blocks=blocks,
        channels=channels, batch_size=batch_size, learning_rate=learning_rate, seed=seed,
        threads=threads,
    )  # fmt: skip
    path, filters = _checked_output(output), filters or Filters()
    chosen_device = choose_device(device)
    test_paths = sources.expand(test) if test else []
    with as_dataset(records, filters) as dataset, using_threads(threads):
        test_games = _read_test_games(test_paths, dataset.game, filters)
        test_keys = np.concatenate(
            [np.empty(0, np.uint64), *(numbers(each["key"]) for each in test_games)]
        )
        data = TrainingSet(dataset, filters, test_keys)
        _announce(data)
        settings = asdict(replace(options, threads=None)) | {"data": data.fingerprint}
        loop = _loop(data, options, chosen_device, Checkpoint(path, settings) if path else None)
        with deferred_interrupt() as interrupt:
            loop.run(interrupt, on_progress)
            log.info("Saving the model ..." if path else "Exporting the model ...")
            example = Inputs.of([data.game.board(size=data.size)] * 3)
            file = model_file(loop, options, filters, example)
            if path:
                file.write(path)

    name, finished = str(path or "unsaved"), loop.spent == 1
    network = Model(file, name).outputs
    validation = score(network, data.game, data.validation())
    tested = score(network, data.game, test_games) if finished else None
    metrics = {"validation": _as_dict(validation), "test": _as_dict(tested)}
    file = replace(file, manifest=replace(file.manifest, metrics=metrics))
    if path:
        file.write(path)
    if finished and loop.checkpoint:
        loop.checkpoint.discard()
    report = TrainingReport(
        games=data.games,
        positions=data.positions,
        samples=loop.state.samples,
        seconds=loop.state.seconds,
        batch_seconds=loop.state.batch_seconds,
        parameters=file.manifest.architecture["parameters"],
        validation=validation,
        test=tested,
        interrupted=not finished,
    )
    return TrainedModel(file, name, report)


def _as_dict(evaluation: Evaluation | None) -> dict[str, object] | None:
    return evaluation.as_dict() if evaluation else None


def _checked_output(output: StrPath | None) -> Path | None:
    if output is None:
        return None
    path = Path(output)
    check_writable(path)
    if path.is_file() and path.stat().st_size and not is_model(path):
        raise KibitzError(
            f"{path} exists and is not a model, so it was left alone. Name another file."
        )
    return path


def _read_test_games(paths: list[Path], game: str, filters: Filters) -> list[pa.Table]:
    if not paths:
        return []
    report, selection = Report(), Selection(Filters(game=game))
    try:
        games = [
            without_comments(table)
            for table in selection.read(paths, report, filters.assumptions())
        ]
    except KibitzError as cause:
        raise KibitzError(f"--test: {cause}") from cause
    report.log(log, "Test games: ")
    return games


def _announce(data: TrainingSet) -> None:
    if data.dropped_as_test:
        log.info(f"Dropped {counted(data.dropped_as_test, 'test game')} from the training records.")
    if len(data.rules) > 1:
        names = {rules: rules or data.game.usual_rules or "unnamed" for rules in data.rules}
        found = ", ".join(f"{count:,} {names[rules]}" for rules, count in data.rules.most_common())
        log.warning(
            f"The rules differ ({found}). The model learns from them all "
            "and plays by the commonest; --rules keeps one kind."
        )
    if not data.validation():
        log.warning("There are too few games to hold any out, so accuracy cannot be measured.")
    if not data.games_with_result:
        log.warning("No game has a result, so the model will predict moves but not who wins.")
    games = counted(data.games, f"{data.game.name} game")
    log.info(f"Training on {games}, {data.positions:,} positions.")


def _loop(
    data: TrainingSet, options: Options, device: torch.device, checkpoint: Checkpoint | None
) -> Loop:
    budget = Budget.of(options, data.positions, data.game.augmentations)
    example = Inputs.of([data.game.board(size=data.size)])

    def architecture(size: Size) -> dict[str, int]:
        size = size._replace(
            blocks=options.blocks or size.blocks, channels=options.channels or size.channels
        )
        shapes = {"planes": example.planes.shape[-1], "globals": example.globals.shape[-1]}
        return {**shapes, "fact_rows": example.fact_rows, **size._asdict()}

    def learner(arguments: dict[str, int]) -> Learner:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(options.seed)
            return Learner(nets.build(options.arch, arguments), device, options.learning_rate)

    def seconds_a_sample(size: Size) -> float:
        return time_steps(learner(architecture(size)), data.first_batch(options.batch_size))

    resumed = checkpoint and checkpoint.load()
    if resumed:
        state, tensors = resumed.state, resumed.tensors
        log.info(f"Resuming after {state.samples:,} samples.")
    else:
        size = choose_size(budget, data.positions * data.game.augmentations, seconds_a_sample)
        state, tensors = RunState(architecture(size)), {"best": {}}
    loop = Loop(
        learner(state.architecture),
        data,
        budget,
        state,
        options.batch_size,
        options.seed,
        checkpoint,
        tensors["best"],
    )
    if resumed:
        loop.learner.restore(tensors["weights"], tensors["optimiser"])
    depth, width = counted(state.architecture["blocks"], "block"), state.architecture["channels"]
    log.info(f"Network: {depth} of {width} channels, on {describe_device(device)}.")
    return loop
