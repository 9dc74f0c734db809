"""Carries out a training run, from game records to a model file."""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch

from kibitz.data.dataset import Dataset
from kibitz.data.filters import Filters
from kibitz.data.preparing import as_dataset
from kibitz.data.training_set import TrainingSet
from kibitz.errors import KibitzError
from kibitz.files import Output, StrPath, check_output, open_output
from kibitz.model.bundled import model_path
from kibitz.model.curves import curves_kind, write_curves
from kibitz.model.file import MODEL, ModelFile
from kibitz.model.model import Model, ModelLike, as_model
from kibitz.records import sources
from kibitz.records.online import account_names
from kibitz.records.paths import Paths, listed
from kibitz.records.table import numbers
from kibitz.training.architectures import architecture_named
from kibitz.training.base_loop import BaseLoop, Progress, deferred_interrupt
from kibitz.training.bot.person import Person, check_bot_options
from kibitz.training.checkpoint import CHECKPOINT, Checkpoint, checkpoint_path
from kibitz.training.devices import choose_device, seeded, using_threads
from kibitz.training.options import TrainingOptions
from kibitz.training.planning import preflight, transfer
from kibitz.training.planning.plan import Architecture, TeacherModel, TrainingPlan
from kibitz.training.ranks import Ranks, joined
from kibitz.training.result import TrainedModel, TrainingReport, model_file, with_scores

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
    from_model: ModelLike | None = None,
    teacher: ModelLike | None = None,
    arch: str | None = None,
    blocks: int | None = None,
    channels: int | None = None,
    window: int | None = None,
    recipe: str | None = None,
    batch_size: int | None = None,
    lr: float | None = None,
    lr_scale: float = 1,
    score_weight: float | None = None,
    augment: bool = True,
    balance: bool = False,
    split: str = "game",
    curves: StrPath | Sequence[StrPath] | None = None,
    checks: int = 10,
    seed: int = 0,
    threads: int | None = None,
    device: str = "auto",
    on_progress: Callable[[Progress], None] | None = None,
) -> TrainedModel:
    """Train a network on game records.

    Ctrl-C ends training early with a usable model, which is saved beside `output` if a finished one
    is there. A run with an `output` resumes when it is started again. Under `torchrun` the
    processes share the work, the first one writes, and all return the model.

    Args:
        records: The files, folders, archives, datasets, patterns or accounts that hold the games.
        output: The model file to write. Without one, the model is only returned.
        minutes: How long to train. Give at most one of `minutes`, `samples` and `epochs`, which set
            the run's *budget*. The default is five minutes, or less if there are few games.
        samples: How many positions to train on.
        epochs: How many passes to make through the games.
        test: Games that are never trained on, and are scored at the end. Of the `filters`, only
            `side` applies to them.
        filters: The games and plies to learn from. By default, all are used.
        from_model: A model to start from. Together with `Filters(player=...)` this makes a *bot*, a
            model that imitates that person. The person is by default the owner of any accounts
            among `records`.
        teacher: A model whose probabilities the network learns, in addition to the moves played.
        arch: The architecture. It defaults to that of `from_model`, or else to "default".
        blocks: The network's depth. It defaults to that of `from_model`, or else to the
            architecture's choice.
        channels: The network's width. It defaults to that of `from_model`, or else to the
            architecture's choice.
        window: How many of the latest plies an LSTM reads.
        recipe: The optimiser and its settings: "muon", "adamw", "sgd", "momentum" or "adam". Each
            architecture has its own default.
        batch_size: The positions in each step, which default to the recipe's.
        lr: The learning rate, in place of the recipe's.
        lr_scale: A multiple of the recipe's learning rates, in place of `lr`.
        score_weight: How many times as much an engine's score counts as a game's result.
        augment: Whether to train on flipped and rotated gomoku boards too.
        balance: Whether to train less often on the commonest ratings, the players with most games,
            and bullet games.
        split: What to hold out for validation, "game" or "position".
        curves: Pictures or CSV files of the training curves to write.
        checks: How many times to score the network during training. Each check is one point on the
            curves.
        seed: The seed of the first weights and of the order of the samples.
        threads: The number of CPU threads, by default one for each core.
        device: "auto", "cpu", "cuda", "cuda:N" or "mps".
        on_progress: A function that is called with a `Progress` after every few steps.

    Returns:
        The model, whose `report` has its scores.

    Raises:
        KibitzError: If the records or the settings cannot be used, or the loss stops being finite.
    """
    base = None if from_model is None else as_model(from_model)
    arch = arch or (preflight.architecture_of(base) if base else "default")
    architecture = architecture_named(arch)
    recipe = recipe or architecture.recipe
    options = TrainingOptions(
        minutes=minutes,
        samples=samples,
        epochs=epochs,
        arch=arch,
        blocks=blocks,
        channels=channels,
        window=window,
        recipe=recipe,
        batch_size=batch_size,
        lr=lr,
        lr_scale=lr_scale,
        score_weight=score_weight,
        augment=augment,
        balance=balance,
        split=split,
        checks=checks,
        seed=seed,
        threads=threads,
    )
    architecture.plan.check_options(architecture, options)
    filters, records = filters or Filters(), listed(records)
    can_imitate = base is not None and "policy" in base.heads
    if can_imitate and not filters.player and (names := account_names(records)):
        filters = replace(filters, player=names)
        log.info(f"Making a bot of {' and '.join(names)}, as --player would.")
    curves = [curves] if isinstance(curves, str | PathLike) else curves or []
    drawn = [(each, curves_kind(each)) for each in curves]
    is_bot = can_imitate and bool(filters.player)
    if base and is_bot:
        check_bot_options(base, options)
    teacher = None if teacher is None else as_model(teacher)
    distilled = preflight.checked_teacher(teacher, arch, is_bot) if teacher else None
    if output is not None:
        check_output(Path(output), MODEL)
    chosen = choose_device(device)
    records, test = sources.expand(records), sources.expand(test) if test else []
    run = _Run(architecture, options, filters, base, distilled, is_bot, joined(chosen))
    with ExitStack() as stack:
        if run.ranks.is_first:
            reads = [*records, *test, *(model_path(each.name) for each in (base, teacher) if each)]
            if output is not None:
                run.output = stack.enter_context(open_output(output, MODEL, reads))
                kept = checkpoint_path(Path(output))
                run.checkpoint = stack.enter_context(open_output(kept, CHECKPOINT, reads))
            run.curves = [stack.enter_context(open_output(*each, reads)) for each in drawn]
        try:
            return run.run(records, test, chosen, on_progress)
        except torch.OutOfMemoryError as cause:
            raise KibitzError(
                f"{chosen} ran out of memory. Try a smaller --batch-size or a smaller network."
            ) from cause


@dataclass
class _Run:
    """A run whose settings have been checked, and whose outputs have been claimed."""

    architecture: Architecture
    options: TrainingOptions
    filters: Filters
    base: Model | None
    teacher: TeacherModel | None
    is_bot: bool
    ranks: Ranks
    #: Only the first rank has outputs.
    output: Output | None = None
    checkpoint: Output | None = None
    curves: list[Output] = field(default_factory=list)

    def run(
        self,
        records: list[Path],
        test: list[Path],
        device: torch.device,
        on_progress: Callable[[Progress], None] | None,
    ) -> TrainedModel:
        """Read the records, train, save the model, and score it."""
        options, filters, ranks = self.options, self.filters, self.ranks
        with as_dataset(records, filters) as dataset, using_threads(options.threads):
            test_games = preflight.read_test_games(test, dataset.game, filters)
            plan = self._plan(dataset, test_games, device, ranks)
            settings = asdict(replace(options, threads=None)) | {
                "data": plan.data.fingerprint,
                "base": self.base and transfer.fingerprint(self.base),
                "teacher": self.teacher and transfer.fingerprint(self.teacher.model),
            }
            loop = plan.loop(Checkpoint(self.checkpoint, settings) if self.checkpoint else None)
            with deferred_interrupt() as interrupt, seeded(options.seed, device):
                loop.run(interrupt, on_progress, test_games if self.curves else [])
                for each in filter(None, (self.output, *self.curves)):
                    each.is_finished = loop.spent == 1
                saved = self._saved(loop, plan) if ranks.is_first else None
        # Ctrl-C counts even if it came after the last step, while the model was being saved.
        is_interrupted = loop.spent < 1 or interrupt.is_set()
        file, report = ranks.from_first(
            lambda: self._scored(saved, loop, plan, test_games, is_interrupted)
        )
        return TrainedModel(file, report.output or self._name, report)

    @property
    def _name(self) -> str:
        return str(self.output.saved if self.output else "unsaved")

    def _plan(
        self, dataset: Dataset, test_games: list[pa.Table], device: torch.device, ranks: Ranks
    ) -> TrainingPlan:
        """Split the games, and return the architecture's plan for them."""
        options, filters, base = self.options, self.filters, self.base
        test_keys = np.concatenate(
            [np.empty(0, np.uint64), *(numbers(each["key"]) for each in test_games)]
        )
        person = Person(base, dataset, filters, test_keys) if base and self.is_bot else None
        if person:
            data = person.training_set(options.augment)
        else:
            data = TrainingSet(
                dataset,
                filters,
                test_keys,
                augment=options.augment,
                split=options.split,
                balance=options.balance,
            )
        plan = self.architecture.plan(
            self.architecture, data, options, device, self.ranks, base, person, self.teacher
        )
        for size in {size for each in test_games for size in each["size"].to_pylist()}:
            plan.encoding.check_size(size)
        preflight.announce(data, suggests_base=plan.suggests_bundled_base and not base)
        return plan

    def _scored(
        self,
        saved: ModelFile | None,
        loop: BaseLoop,
        plan: TrainingPlan,
        test_games: list[pa.Table],
        is_interrupted: bool,
    ) -> tuple[ModelFile, TrainingReport]:
        """Score the model, save it again with its scores, and write the curves."""
        assert saved
        model = Model(saved, self._name, self.options.threads)
        file, report = with_scores(model, loop, plan.person, test_games, is_interrupted)
        if self.output:
            file.write(self.output)
            report = replace(report, output=self._name)
        if not report.interrupted and loop.checkpoint:
            loop.checkpoint.discard()
        for each in self.curves if loop.state.curves else ():
            write_curves([Model(file, self._name)], each)
        return file, report

    def _saved(self, loop: BaseLoop, plan: TrainingPlan) -> ModelFile:
        """Save the model now, so that it survives if the slow scoring is interrupted."""
        log.info("Saving the model ..." if self.output else "Exporting the model ...")
        book = plan.person.finish(loop) if plan.person else None
        teacher = self.teacher.model if self.teacher else None
        file = replace(model_file(loop, self.filters, self.base, teacher), book=book)
        if self.output:
            file.write(self.output)
        return file
