"""Runs the stages of a bundled model's build, and keeps their results in build/ for resuming."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

import kibitz
from kibitz.data.dataset import write_shards
from kibitz.data.preparing import as_dataset
from kibitz.records.table import numbers

WORK = Path(__file__).parent.parent / "build"
#: These folders of the corpus are never trained on. The training files hold copies of some of their
#: games.
HELD_OUT = ("test*", "review*", "players")


def held_out(folder: Path) -> list[Path]:
    return sorted(path for pattern in HELD_OUT for path in folder.glob(pattern))


@cache
def _held_out_keys(folder: Path) -> np.ndarray:
    with as_dataset(held_out(folder), kibitz.Filters()) as held:
        return np.concatenate([numbers(each["key"]) for each in held.read()])


def less_held_out(table: pa.Table, folder: Path) -> pa.Table:
    """Return the games of `table` that are not among the held-out games of the corpus `folder`."""
    return table.filter(~np.isin(numbers(table["key"]), _held_out_keys(folder)))


def training_games(folder: Path, patterns: Iterable[str]) -> Iterator[pa.Table]:
    """Yield the games of the files that match in the corpus `folder`, less the held-out ones."""
    files = sorted({file for each in patterns for file in folder.glob(each)})
    with as_dataset(files, kibitz.Filters()) as dataset:
        yield from (less_held_out(each, folder) for each in dataset.read())


def save(tables: Iterable[pa.Table], path: Path) -> None:
    path.mkdir(exist_ok=True)
    write_shards(tables, path)


class Stages:
    def __init__(
        self, name: str, folder: Path, clock: Callable[[], float] = time.monotonic
    ) -> None:
        """Open the build of the model `name`. `folder` is its game's folder in the corpus."""
        self.name, self.folder, self._clock = name, folder, clock
        self.held_out = held_out(folder)
        WORK.mkdir(exist_ok=True)
        self._log = WORK / f"{name}-seconds.json"
        #: The seconds that each finished stage took, and each attempt that Ctrl-C ended.
        self.seconds = json.loads(self._log.read_text()) if self._log.exists() else {}

    def stage(self, name: str, make: Callable[[Path], object]) -> Path:
        """Return the path of a stage's result, calling `make` with it unless it is finished."""
        path, began = WORK / f"{self.name}-{name}", self._unrecorded_seconds()
        if name not in self.seconds:
            made = make(path)
            is_unfinished = getattr(getattr(made, "report", made), "interrupted", False)
            self.seconds[f"{name}, until {time.time()}" if is_unfinished else name] = (
                self._unrecorded_seconds() - began
            )
            self._log.write_text(json.dumps(self.seconds))
            if is_unfinished:
                raise SystemExit("Stopped early.")
        return path

    def _unrecorded_seconds(self) -> float:
        """Return the clock less the recorded stages, so that a stage within another counts once."""
        return self._clock() - sum(self.seconds.values())
