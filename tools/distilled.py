"""Makes model files of the evaluators that `kibitz.train` does not write.

These are an evaluator that is distilled from a teacher's network, and the average of two.
"""

import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import distilling
import numpy as np
import pyarrow as pa
import torch
from msgspec import structs
from teacher_networks import TeacherNetwork

import kibitz
from kibitz._core import VERSION
from kibitz.data.dataset import Dataset
from kibitz.model.evaluator import Evaluator
from kibitz.model.manifest import DataInfo, Metrics
from kibitz.model.scores import score
from kibitz.nets.nnue import Nnue
from kibitz.records.table import thinned
from kibitz.training import devices
from kibitz.training.nnue.targets import NnueTargets
from kibitz.training.nnue.window import Window

#: This many games fit the chances of a win, a draw and a loss, and as many others score them.
#: Distilling never sees a game's result.
_SCORED_GAMES = 2500
_SCORED_POSITIONS = 20_000
#: Each network counts for this much in an average. It is over a half, because networks that
#: disagree partly cancel, which would shrink the scores.
_SHARE = 0.57
#: After a run that goes on from a base, the weights move this share of the way back to the base's.
#: The two have learnt from different positions, and the blend errs less than either.
_BASE_SHARE = 0.3


def distilled(
    records: Dataset,
    teacher_on: Callable[[torch.device], TeacherNetwork],
    base: Path | None,
    channels: int,
    minutes: float,
    threads: int,
) -> kibitz.Model:
    """Return an evaluator that has learnt from the teacher, starting from any `base`."""
    table = pa.concat_tables(records.read()).combine_chunks()
    game, teacher = table["game"][0].as_py(), teacher_on(devices.choose_device("auto"))
    with devices.seeded(0):
        student = Nnue(game, channels)
    first = kibitz.load(base).evaluator if base else Evaluator.untrained(game)
    if base:
        student.start_from(torch.tensor(first.rows), torch.tensor(first.heads))
    devices.keep_freed_memory()
    run = distilling.Distillation(table, teacher, student, first.network)
    with devices.using_threads(1):
        # Going on from a base must not play the variations that the base has already learnt.
        evaluator = run.run(60 * minutes, max(threads - 1, 1), zlib.crc32(first.to_bytes()))
    if base and first.rows.shape == evaluator.rows.shape:
        evaluator = blended(game, evaluator, first)
    counts = len(run.sizes) * distilling.GAMES_PER_LESSON, sum(run.sizes)
    done = {"samples": run.samples, "steps": run.steps, "batch_size": run.batch_size}
    return described(evaluator, table, *counts, **done, minutes=minutes)


def blended(game: str, new: Evaluator, base: Evaluator) -> Evaluator:
    rows, heads = (
        np.round((1 - _BASE_SHARE) * own + _BASE_SHARE * old).astype(np.int16)
        for own, old in ((new.rows, base.rows), (new.heads, base.heads))
    )
    return Evaluator(game, rows, heads, new.scale)


def described(
    evaluator: Evaluator, records: pa.Table, games: int, positions: int, **training: float
) -> kibitz.Model:
    """Return a distilled evaluator as a model, whose manifest says how it was trained."""
    usual = kibitz.load(f"{records['game'][0].as_py()}-nnue")
    drawn = np.random.default_rng(0).permutation(len(records))[: 2 * _SCORED_GAMES]
    fitting, scoring = map(records.take, np.array_split(drawn, 2))
    window = Window.of([fitting], NnueTargets(usual.encoding.game, 1, True, 0))
    runs = window.take(np.arange(window.runs))
    evaluator.scale = runs.fitted_scale(runs.samples.forward(evaluator.network, runs.numbers))
    scores = score(evaluator.outputs, usual.encoding, thinned([scoring], _SCORED_POSITIONS))
    training |= {"kept_samples": training["samples"], "lr_scale": distilling.LR_SCALE}
    return _model(
        usual,
        evaluator,
        data=DataInfo(games, positions, 0, 0, positions, 0, {}, {}),
        training=structs.replace(usual.file.manifest.training, epochs=None, curves=[], **training),
        metrics=Metrics(scores),
    )


def averaged(first: Path, second: Path, path: Path) -> None:
    """Save an evaluator that has the units of both networks, and gives the mean of their scores.

    Networks that had different teachers make different errors, so their mean beats each of them.
    """
    models = kibitz.load(first), kibitz.load(second)
    one, other = (each.evaluator for each in models)
    rows = np.concatenate([one.rows, other.rows], 1)
    heads = np.concatenate([one.heads, other.heads], 2) * _SHARE
    # The first unit also goes straight to the score, so it must hold the mean of both first units.
    # Its part in the head moves to the unit that matters least.
    spare = 1 + (rows.std(0) * np.abs(heads).sum((0, 1)))[1:].argmin()
    rows[:, spare], heads[..., spare] = rows[:, 0], heads[..., 0]
    rows[:, 0], heads[..., 0] = np.round(_SHARE * (one.rows[:, 0] + other.rows[:, 0])), 0
    joined = Evaluator(models[0].game, rows, heads.round().astype(np.int16), one.scale)
    _model(models[0], joined, metrics=Metrics()).save(path)


def _model(like: kibitz.Model, evaluator: Evaluator, **sections: object) -> kibitz.Model:
    """Return a model of the `evaluator`. Apart from these `sections`, its manifest is `like`'s."""
    manifest = like.file.manifest
    architecture = structs.replace(
        manifest.architecture,
        arguments={"channels": evaluator.rows.shape[1]},
        parameters=evaluator.rows.size + evaluator.heads.size,
    )
    manifest = structs.replace(
        manifest, architecture=architecture, kibitz_version=VERSION, **sections
    )
    return kibitz.Model(
        replace(like.file, manifest=manifest, weights=evaluator.to_bytes()), like.name
    )
