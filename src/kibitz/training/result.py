"""Builds the model file and the report at the end of a run."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
from msgspec import structs

from kibitz._core import VERSION
from kibitz.data.filters import Filters
from kibitz.model.file import ModelFile
from kibitz.model.manifest import (
    ArchitectureInfo,
    CurvePoint,
    DataInfo,
    EncodingInfo,
    Manifest,
    Metrics,
    PlayInfo,
    RatingRange,
    TrainingInfo,
)
from kibitz.model.model import Model
from kibitz.model.results import Evaluation, Personal
from kibitz.model.scores import score
from kibitz.nets.contract import input_names
from kibitz.training.base_loop import BaseLoop
from kibitz.training.bot.person import Person


@dataclass(frozen=True)
class TrainingReport:
    """What a training run did, and how well its model scored.

    Attributes:
        games: The number of distinct games that were trained on.
        positions: The number of positions in those games.
        samples: The number of positions that the network saw, counting repeats.
        seconds: The time in the training loop, including that before the run was resumed.
        batch_seconds: The processor time that went into making batches during training.
        parameters: The number of the network's weights.
        validation: The scores on the validation games, which were held out of training, or None if
            there were none.
        test: The scores on the test games, or None if there were none or the run was interrupted.
        interrupted: Whether Ctrl-C stopped the run.
        person: The person and the bot's gain, if the model is a bot.
        output: The path where the model was saved, if it was. A run that stops before its budget is
            spent saves beside any finished model.
    """

    games: int
    positions: int
    samples: int
    seconds: float
    batch_seconds: float
    parameters: int
    validation: Evaluation | None
    test: Evaluation | None
    interrupted: bool
    person: Personal | None
    output: str | None = None

    def as_dict(self) -> dict[str, Any]:
        """Return the document that `kibitz train --json` prints."""
        return asdict(self)


class TrainedModel(Model):
    """A `Model` as `kibitz.train` returns it.

    Attributes:
        report: The `TrainingReport` of the run that made the model.
    """

    def __init__(self, file: ModelFile, name: str, report: TrainingReport) -> None:
        super().__init__(file, name)
        self.report = report


def model_file(
    loop: BaseLoop, filters: Filters, base: Model | None, teacher: Model | None
) -> ModelFile:
    """Return the model's file. It holds no times, so that the same run writes the same bytes."""
    data, encoding, options, network = loop.data, loop.encoding, loop.options, loop.learner.network
    reads_ratings = "ratings" in input_names(network) and not data.anonymous
    kept = loop.state.kept_samples
    saved = loop.saved()
    manifest = Manifest(
        game=data.game.name,
        rules=data.commonest_rules,
        size=data.size,
        encoding=EncodingInfo(encoding.name, encoding.version, **encoding.settings),
        architecture=ArchitectureInfo(
            name=options.arch,
            arguments=loop.state.architecture,
            heads=loop.heads,
            parameters=saved.parameters,
            precision=saved.precision,
        ),
        data=DataInfo(
            games=data.games,
            positions=data.positions,
            games_with_result=data.games_with_result,
            games_with_ratings=data.games_with_ratings,
            positions_with_score=data.teaching.scored,
            positions_with_advice=data.teaching.advised,
            ratings=_ratings(data.census.ratings(), base) if reads_ratings else {},
            filters=filters.given(),
        ),
        training=TrainingInfo(
            samples=loop.state.samples,
            steps=loop.state.steps + (base.file.manifest.training.steps if base else 0),
            kept_samples=loop.state.samples if kept is None else kept,
            base=Path(base.name).name if base else None,
            teacher=Path(teacher.name).name if teacher else None,
            batch_size=loop.batch_size,
            finished=loop.spent == 1,
            minutes=options.minutes,
            epochs=options.epochs,
            recipe=options.recipe,
            lr=options.lr,
            lr_scale=options.lr_scale,
            augment=options.augment,
            balance=options.balance,
            split=options.split,
            seed=options.seed,
            curves=[CurvePoint(**point) for point in loop.state.curves],
        ),
        metrics=Metrics(),
        play=PlayInfo(
            mode=loop.play_mode,
            taught=data.teaching.advised > 0,
            imitates=data.teaching.self_play_games < data.games or bool(base and base.imitates),
        ),
        person=None,
        notes={},
        kibitz_version=VERSION,
    )
    return ModelFile(manifest, saved.weights, saved.graph, encoding.vocabulary)


def with_scores(
    model: Model,
    loop: BaseLoop,
    person: Person | None,
    test_games: list[pa.Table],
    is_interrupted: bool,
) -> tuple[ModelFile, TrainingReport]:
    """Score the saved model, and return its file with the scores added, and the run's report."""
    data, state = loop.data, loop.state
    unseen = person.measured if person else data.validation()
    report = TrainingReport(
        games=data.games,
        positions=data.positions,
        samples=state.samples,
        seconds=state.seconds,
        batch_seconds=state.batch_seconds,
        parameters=model.file.manifest.architecture.parameters,
        validation=score(model.outputs, model.encoding, unseen),
        test=None if is_interrupted else score(model.outputs, model.encoding, test_games),
        interrupted=is_interrupted,
        person=person.report(model) if person else None,
    )
    metrics = Metrics(report.validation, report.test)
    manifest = structs.replace(model.file.manifest, metrics=metrics, person=report.person)
    book = person.whole_book(data.symmetries) if person else None
    return replace(model.file, manifest=manifest, book=book), report


def _ratings(counts: dict[str, dict[str, int]], base: Model | None) -> dict[str, RatingRange]:
    """Return the ranges of ratings that this run and its base have learnt between them."""
    learnt = {scale: RatingRange(**each) for scale, each in counts.items()}
    for scale, old in (base.file.manifest.data.ratings if base else {}).items():
        new = learnt.get(scale, RatingRange(0, old.low, old.high))
        learnt[scale] = RatingRange(
            old.moves + new.moves, min(old.low, new.low), max(old.high, new.high)
        )
    return learnt
