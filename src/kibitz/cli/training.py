"""The `train` command."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

import kibitz
from kibitz.cli import score_views, terminal, views
from kibitz.cli.options import OUTPUT, FilterFlags, Json, Records, Seed
from kibitz.files import check_output
from kibitz.machine import rank
from kibitz.model.file import MODEL
from kibitz.records.sources import expand


@contextmanager
def showing_progress() -> Iterator[Callable[["kibitz.Progress"], None]]:
    """Show a progress bar within the block, and yield the `on_progress` that updates it."""
    with terminal.progress_bar() as update:
        yield lambda step: update(step.spent, views.progress(step))


def train(
    *records: Records,
    output: Annotated[Path, OUTPUT],
    minutes: float | None = None,
    samples: int | None = None,
    epochs: float | None = None,
    test: list[str] | None = None,
    from_model: Annotated[str | None, Parameter(name="--from")] = None,
    teacher: str | None = None,
    arch: str | None = None,
    blocks: int | None = None,
    channels: int | None = None,
    window: int | None = None,
    recipe: str | None = None,
    batch_size: int | None = None,
    lr: float | None = None,
    lr_scale: float = 1,
    score_weight: float | None = None,
    no_augment: Annotated[bool, Parameter(show_default=False)] = False,
    balance: Annotated[bool, Parameter(show_default=False)] = False,
    split: Literal["game", "position"] = "game",
    curves: list[Path] | None = None,
    checks: int = 10,
    seed: Seed = 0,
    threads: int | None = None,
    device: str = "auto",
    json: Json = False,
    filters: FilterFlags = None,
) -> None:
    """Train a model to predict the moves and the winners of some games.

    Give at most one of --minutes, --samples and --epochs. Ctrl-C stops early and saves a usable
    model. The same command resumes a run that was stopped.

    Example: kibitz train games/ -o my.kibitz --minutes 5

    Args:
        output: The model file to write.
        minutes: Train for this many minutes. The default is 5 minutes, or less if there are few
            games.
        samples: Train on this many positions.
        epochs: Train for this many passes through the games.
        test: Records to score at the end, and never to train on. Repeat the option for more.
        from_model: Start from this model's weights (a file, or chess, shogi or gomoku), or from
            those that fit --arch. With --player, or an account as RECORDS, the result is a bot that
            imitates that person.
        teacher: Learn from this model's probabilities as well as from the moves played. This
            distils a large network into a small, quick one.
        arch: The kind of network: default, nnue, policy-cnn, value-cnn, multitask-cnn, resnet,
            small-cnn or lstm. Without this option, it is the kind of the --from model, or else the
            one called default.
        blocks: The network's depth. The default network's depth is chosen to suit the length of the
            run and the number of games.
        channels: The network's width. The default network's width is chosen as its depth is.
        window: How many of the latest plies the lstm reads. The default is 50.
        recipe: The optimiser and its settings: muon, adamw, sgd, momentum or adam. Each --arch has
            its own default.
        batch_size: The number of positions in each step. By default, the recipe's, or more on a
            GPU.
        lr: The learning rate, such as 0.001. By default, the recipe's.
        lr_scale: Multiply the recipe's learning rates by this, in place of giving --lr.
        score_weight: For games that hold an engine's scores: how many times as much a score counts
            as the game's result. By default 4, or 24 for nnue and for a teacher's games with
            --from.
        no_augment: Do not flip and rotate gomoku boards.
        balance: Train less often on the commonest ratings, the players with most games, and bullet
            games.
        split: Whether to hold out whole games or single positions for validation. Positions give
            scores that are too high, because the network trains on the rest of their games.
        curves: Write the curves of loss and accuracy to a .png, .svg, .pdf or .csv file. Repeat the
            option for more files.
        checks: How many times to score the network during training. Each check is one point on the
            curves.
        threads: The number of CPU threads. By default, one for each core.
        device: Where to train: auto, cpu, cuda or mps.
    """
    # A wrong path is reported first, before the seconds that importing PyTorch takes.
    check_output(output, MODEL, expand([*records, *(test or ())]))
    with showing_progress() as on_progress:
        report = kibitz.train(
            records,
            output,
            minutes=minutes,
            samples=samples,
            epochs=epochs,
            test=test,
            filters=filters,
            from_model=from_model,
            teacher=teacher,
            arch=arch,
            blocks=blocks,
            channels=channels,
            window=window,
            recipe=recipe,
            batch_size=batch_size,
            lr=lr,
            lr_scale=lr_scale,
            score_weight=score_weight,
            augment=not no_augment,
            balance=balance,
            split=split,
            curves=curves,
            checks=checks,
            seed=seed,
            threads=threads,
            device=device,
            on_progress=on_progress,
        ).report
    if rank()[0]:
        return
    if json:
        terminal.show_json(report.as_dict())
    else:
        for title, scores in (("Validation", report.validation), ("Test", report.test)):
            if scores:
                terminal.show("\n" + score_views.evaluation(title, scores.as_dict()))
        if report.person:
            terminal.show("\n" + views.person(report.person))
        effort = f"{report.samples:,} samples in {report.seconds:.0f} s"
        terminal.show(f"\nSaved {report.output}: {report.parameters:,} parameters, {effort}.")
    terminal.leave_if(report.interrupted)
