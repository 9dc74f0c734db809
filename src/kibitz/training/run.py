"""`kibitz.train`: from records to a model file."""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch

from kibitz.data.dataset import Dataset
from kibitz.data.filters import Filters
from kibitz.data.preparing import as_dataset
from kibitz.data.training_set import TrainingSet
from kibitz.files import StrPath, claimed
from kibitz.model.curves import check_curves_path, write_curves
from kibitz.model.file import ModelFile
from kibitz.model.model import Model, ModelLike, as_model
from kibitz.nets import architecture_named
from kibitz.records import sources
from kibitz.records.sources import Paths
from kibitz.records.table import numbers
from kibitz.training import preflight, transfer
from kibitz.training.bot.person import Person, check_bot_options
from kibitz.training.checkpoint import Checkpoint, checkpoint_path
from kibitz.training.devices import choose_device, seeded, using_threads
from kibitz.training.loop import Loop, Progress, deferred_interrupt
from kibitz.training.options import Options
from kibitz.training.plan import Plan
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
    arch: str | None = None,
    blocks: int | None = None,
    channels: int | None = None,
    recipe: str | None = None,
    batch_size: int | None = None,
    learning_rate: float = 1,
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
    """Trains a network on `records`, and saves it if there is an `output`.

    The budget is one of `minutes`, `samples` and `epochs`; by default five minutes, or less on a
    small corpus. `test` games are never trained on, and are scored at the end without `filters`.
    `arch` and its sizes default to those of `from_model`, `recipe` to the architecture's, and
    `batch_size` to the recipe's, whose rates `learning_rate` multiplies. `curves` names pictures
    or CSV files, with a point for each of the `checks`. Ctrl-C ends training early with a usable
    model, and a run with an `output` resumes when it is started again.

    `balance` thins out crowded ratings, prolific players and bullet games. An engine's score counts
    `score_weight` times as much as a result. A `from_model` together with `Filters(player=...)`
    makes a bot of that person. Under `torchrun` the processes share the work, the first one writes,
    and all return the model.
    """
    base = None if from_model is None else as_model(from_model)
    arch = arch or (preflight.architecture_of(base) if base else "default")
    recipe = recipe or architecture_named(arch).recipe
    options = Options(
        minutes=minutes, samples=samples, epochs=epochs, arch=arch, blocks=blocks,
        channels=channels, recipe=recipe, batch_size=batch_size, learning_rate=learning_rate,
        score_weight=score_weight, augment=augment, balance=balance, split=split, checks=checks,
        seed=seed, threads=threads,
    )  # fmt: skip
    path, filters = preflight.checked_output(output), filters or Filters()
    curves = [curves] if isinstance(curves, str | PathLike) else curves or []
    for each in curves:
        check_curves_path(Path(each))
    is_bot = base is not None and bool(filters.player) and "policy" in base.heads
    if base and is_bot:
        check_bot_options(base, options)
    return _Run(options, filters, base, is_bot, path, list(curves)).run(
        records, test, choose_device(device), on_progress
    )


@dataclass
class _Run:
    options: Options
    filters: Filters
    base: Model | None
    is_bot: bool
    path: Path | None
    curves: list[StrPath]

    def run(
        self,
        records: Paths,
        test: Paths | None,
        device: torch.device,
        on_progress: Callable[[Progress], None] | None,
    ) -> TrainedModel:
        options, filters, path, ranks = self.options, self.filters, self.path, joined(device)
        test_paths = sources.expand(test) if test else []
        with ExitStack() as stack:
            if path and ranks.is_first:
                stack.enter_context(claimed(path, checkpoint_path(path)))
            with as_dataset(records, filters) as dataset, using_threads(options.threads):
                test_games = preflight.read_test_games(test_paths, dataset.game, filters)
                plan = self._plan(dataset, test_games, device, ranks)
                settings = asdict(replace(options, threads=None)) | {
                    "data": plan.data.fingerprint,
                    "base": self.base and transfer.fingerprint(self.base),
                }
                loop = plan.loop(Checkpoint(path, settings) if path else None)
                with deferred_interrupt() as interrupt, seeded(options.seed):
                    loop.run(interrupt, on_progress, test_games if self.curves else [])
                    saved = _saved(loop, plan, filters, path) if ranks.is_first else None
            file, report = ranks.from_first(lambda: self._scored(saved, loop, plan, test_games))
        return TrainedModel(file, self._name, report)

    @property
    def _name(self) -> str:
        return str(self.path or "unsaved")

    def _plan(
        self, dataset: Dataset, test_games: list[pa.Table], device: torch.device, ranks: Ranks
    ) -> Plan:
        options, filters, base = self.options, self.filters, self.base
        test_keys = np.concatenate(
            [np.empty(0, np.uint64), *(numbers(each["key"]) for each in test_games)]
        )
        person = Person(base, dataset, filters, test_keys) if base and self.is_bot else None
        if person:
            data = person.training_set(options.augment)
        else:
            data = TrainingSet(
                dataset, filters, test_keys, augment=options.augment, split=options.split,
                balance=options.balance,
            )  # fmt: skip
        plan = Plan(data, options, device, base, person, ranks)
        for size in {size for each in test_games for size in each["size"].to_pylist()}:
            plan.encoding.check_size(size)
        preflight.announce(data, from_scratch=not base and options.arch == "default")
        return plan

    def _scored(
        self, saved: ModelFile | None, loop: Loop, plan: Plan, test_games: list[pa.Table]
    ) -> tuple[ModelFile, TrainingReport]:
        assert saved
        model = Model(saved, self._name, self.options.threads)
        file, report = with_scores(model, loop, plan.person, test_games)
        if self.path:
            file.write(self.path)
        if not report.interrupted and loop.checkpoint:
            loop.checkpoint.discard()
        for each in self.curves if loop.state.curves else ():
            write_curves([Model(file, self._name)], each)
        return file, report


def _saved(loop: Loop, plan: Plan, filters: Filters, path: Path | None) -> ModelFile:
    """Before it is scored, which can take long."""
    log.info("Saving the model ..." if path else "Exporting the model ...")
    book = plan.person.finish(loop) if plan.person else None
    file = replace(model_file(loop, filters, plan.base), book=book)
    if path:
        file.write(path)
    return file
