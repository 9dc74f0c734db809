"""Carries out an experiment, from game records to a folder of models, curves and results."""

import logging
import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kibitz._core import VERSION
from kibitz.data.dataset import Dataset, write_shards
from kibitz.errors import KibitzError, check_choice
from kibitz.experiments import timing
from kibitz.experiments.folder import EXPERIMENT, Folder, check_place, records_hash
from kibitz.experiments.games import divide_games
from kibitz.experiments.page import PAGE, write_page
from kibitz.experiments.planning import make_plan
from kibitz.experiments.project import TRAINING, Project
from kibitz.experiments.projects import PROJECTS
from kibitz.experiments.results import Experiment, Plan, Request
from kibitz.experiments.summary import Summary
from kibitz.experiments.trials import Trial, Trials
from kibitz.files import Output, StrPath, open_output, scratch_folder
from kibitz.machine import rank
from kibitz.records.paths import Paths, listed
from kibitz.records.sources import expand
from kibitz.words import counted, flag

if TYPE_CHECKING:
    from kibitz import Progress

log = logging.getLogger(__name__)

#: The recipes are listed here so that a wrong name is reported before the records are read.
RECIPES = ("muon", "adamw", "sgd", "momentum", "adam")
_MAX_NAMED_FILES = 4


def experiment(
    name: str,
    records: Paths,
    output: StrPath,
    *,
    minutes: float = 30,
    seeds: int = 1,
    test: Paths | None = None,
    recipe: str | None = None,
    channels: int | None = None,
    samples: int | None = None,
    threads: int | None = None,
    device: str = "auto",
    on_progress: Callable[["Progress"], None] | None = None,
) -> Experiment:
    """Rerun a published project's experiment on your own records.

    After Ctrl-C the result is marked as interrupted, and covers the seeds that had finished. The
    same call then resumes, on any device.

    Args:
        name: "dlshogi", "cnn-gomoku" or "chess-lstm".
        records: The files, folders, archives, datasets or patterns that hold the games.
        output: The folder to write. It receives the models, their curves, and a page that sets the
            results beside the published figures.
        minutes: The budget for training all the networks with all the seeds. Reading, scoring and
            matches take extra time.
        seeds: How many times each network is trained, each time with another random seed.
        test: The records to score on. By default, some games are held out of `records`.
        recipe: An optimiser to use in place of the published one.
        channels: The width of the networks. By default, the device is timed briefly to choose one
            that suits the budget.
        samples: How many positions to train each network on. By default, as many as fit into
            `minutes`.
        threads: The number of CPU threads, by default one for each core.
        device: The device to train on, as for `train`.
        on_progress: A function that is called with the `Progress` of the network in training.

    Returns:
        The measured figures, beside the published ones.

    Raises:
        KibitzError: If the records do not suit the project, or `output` holds an experiment with
            other records or settings.
    """
    check_choice("experiment", name, PROJECTS)
    project = PROJECTS[name]
    check_choice("recipe", recipe := recipe or project.recipe, RECIPES)
    _check_positive(
        minutes=minutes, seeds=seeds, channels=channels, samples=samples, threads=threads
    )
    if rank()[1] > 1:
        raise KibitzError("An experiment runs in one process. Start it without torchrun.")
    records, test = listed(records), listed(test) if test else []
    record_paths, test_paths = expand(records), expand(test) if test else []
    reads = [*record_paths, *test_paths]
    check_place(Path(output), reads)

    with open_output(output, EXPERIMENT, reads) as opened, _without_training_messages():
        request = Request(
            name=name,
            records=records_hash(record_paths),
            test=records_hash(test_paths) if test else None,
            minutes=float(minutes),
            seeds=seeds,
            recipe=recipe,
            channels=channels,
            samples=samples,
        )
        folder = Folder(opened.path)
        plan = folder.stored_plan(request)
        device = _chosen_device(device)
        if plan:
            log.info(f"Going on with the experiment in {folder.path}. Finished work is kept.")
            if plan.kibitz_version != VERSION:
                log.warning(f"It was started by kibitz {plan.kibitz_version}, not {VERSION}.")
        else:
            origin = f"The games are from {_named(records)}"
            origin += f", and the test games from {_named(test)}." if test else "."
            plan = _begin(
                project, request, record_paths, test_paths, origin, opened, device, threads
            )
        log.info(
            f"Plan: {counted(len(project.runs) * seeds, 'network')}, "
            f"{counted(plan.channels, 'channel')} wide, with {plan.samples:,} samples each. "
            f"Training should take {plan.expected_minutes:.1f} minutes in all on {plan.device}."
        )
        return _carry_out(Trials(project, plan, folder, device, threads, on_progress))


def _begin(
    project: Project,
    request: Request,
    records: list[Path],
    test: list[Path],
    origin: str,
    output: Output,
    device: str,
    threads: int | None,
) -> Plan:
    """Create the folder with its games and its plan. Nothing is left behind if that fails."""
    with output.folder() as draft, scratch_folder() as scratch:
        folder = Folder(draft)
        games = divide_games(project, records, test, folder.games)
        games = replace(games, notes=[origin, *games.notes])
        hardware = device
        if device == "cpu":
            hardware = counted(threads, "CPU thread") if threads else "the CPU"
        log.info(f"Timing {hardware}, to choose the size of the networks ...")
        # A timed run surveys all its games before the first step, so it is given only some.
        write_shards(Dataset(folder.games / TRAINING).read([0]), scratch)
        speed = partial(
            timing.samples_per_second,
            scratch,
            recipe=request.recipe,
            device=device,
            threads=threads,
        )
        folder.write_plan(plan := make_plan(project, request, games, speed, hardware))
    return plan


def _carry_out(trials: Trials) -> Experiment:
    """Run each seed in turn, write the page, and return the results of the seeds that finished."""
    finished: list[Trial] = []
    with open_output(trials.folder.page, PAGE) as page, suppress(KeyboardInterrupt):
        for seed in range(trials.plan.request.seeds):
            # The seeds so far can be read while the next one trains.
            if finished and not trials.is_trained(seed):
                write_page(_result(trials, finished), trials.folder, page)
            finished.append(trials.trial(seed))
        write_page(result := _result(trials, finished), trials.folder, page)
        return result
    return replace(_result(trials, finished), interrupted=True)


def _result(trials: Trials, finished: list[Trial]) -> Experiment:
    summary = Summary(trials.project, trials.plan, finished)
    return Experiment(
        name=trials.project.name,
        plan=trials.plan,
        finished_seeds=len(finished),
        interrupted=False,
        published=summary.published(),
        networks=summary.networks(),
        baselines=summary.baselines(trials.baseline_tallies()) if finished else {},
        claims=summary.claims(),
        matches=summary.matches(),
        differences=summary.differences(),
        output=str(trials.folder.path),
        page=str(trials.folder.page) if finished else None,
    )


def _check_positive(**amounts: float | None) -> None:
    for name, amount in amounts.items():
        if amount is not None and not 0 < amount < math.inf:
            raise KibitzError(f"{flag(name)} must be more than 0.")


def _chosen_device(name: str) -> str:
    # PyTorch takes seconds to import, so the quick refusals come first.
    from kibitz.training.devices import choose_device

    return str(choose_device(name))


def _named(paths: list[StrPath]) -> str:
    """Name the first few paths as the user gave them, in text that can be saved as UTF-8."""
    names = [os.fsencode(each).decode(errors="replace") for each in paths[:_MAX_NAMED_FILES]]
    others = len(paths) - len(names)
    return ", ".join(names) + f" and {others:,} more" * bool(others)


@contextmanager
def _without_training_messages() -> Iterator[None]:
    """Hide the advice that `train` gives on every run. The page reports what matters of it."""
    logger = logging.getLogger("kibitz.training")
    # Why a GPU could not be used is still worth hearing.
    devices = logging.getLogger("kibitz.training.devices")
    levels = logger.level, devices.level
    devices.setLevel(devices.getEffectiveLevel())
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(levels[0])
        devices.setLevel(levels[1])
