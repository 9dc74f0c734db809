"""What the experiments share: their flags, runs that are kept for reuse, and tables."""

import argparse
import hashlib
import json
import logging
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import kibitz
from kibitz.arena.elo import score_interval


@dataclass(frozen=True)
class Run:
    path: Path
    model: kibitz.Model
    samples: int
    cpu_seconds: float

    def scores(self, games: Literal["validation", "test"] = "test") -> kibitz.Evaluation:
        return kibitz.Evaluation(**self.model.info["metrics"][games])

    @property
    def effort(self) -> list[str]:
        return [f"{self.samples:,}", f"{self.cpu_seconds / 60:.1f}"]


@dataclass(frozen=True)
class Lab:
    corpus: Path
    folder: Path
    budget: float
    plots: Path | None

    def scaled(self, amount: int) -> int:
        return max(round(amount * self.budget), 1)

    def kept(self, name: str, settings: object, work: Callable[[], Any]) -> Any:
        """What `work` returns, unless the folder already has it for these settings."""
        path, key = self.folder / f"{name}.json", repr(settings)
        if not (path.exists() and json.loads(path.read_text())["settings"] == key):
            path.write_text(json.dumps({"settings": key, "result": work()}))
        return json.loads(path.read_text())["result"]

    def train(self, name: str, records: Sequence[Path], **options: Any) -> Run:
        """On one thread, so that two experiments can share a laptop and CPU times compare."""
        path = self.folder / f"{name}.kibitz"

        def work() -> tuple[int, float]:
            clock: list[float] = []
            model = kibitz.train(
                records,
                threads=1,
                device="cpu",
                on_progress=lambda _: clock.append(time.process_time()),
                **options,
            )
            if model.report.interrupted:
                raise KeyboardInterrupt
            model.save(path)
            return model.report.samples, clock[-1] - clock[0]

        samples, cpu_seconds = self.kept(name, (records, options), work)
        return Run(path, kibitz.load(path), samples, cpu_seconds)

    def match(
        self, first: str, second: str, **options: Any
    ) -> tuple[kibitz.MatchResult, list[kibitz.Record]]:
        """Seed 0 unless another is given."""
        # A model that has been trained again must not be given its old matches.
        models = [Path(player.split(",")[0]) for player in (first, second)]
        saved = [model.stat().st_mtime_ns for model in models if model.is_file()]
        settings = first, second, options, saved
        name = f"match-{hashlib.sha256(repr(settings).encode()).hexdigest()[:12]}"
        games = self.folder / f"{name}.jsonl"
        result = self.kept(
            name, settings, lambda: kibitz.match(first, second, output=games, **options).as_dict()
        )
        return kibitz.MatchResult(**result), list(kibitz.read(games))

    def plot(self, name: str, runs: dict[str, Run], **options: Any) -> None:
        if self.plots:
            models = {label: run.model for label, run in runs.items()}
            kibitz.write_curves(models, self.plots / f"{name}.png", **options)


def rate(scores: kibitz.Evaluation, name: str) -> str:
    """With its 95% interval, where it has one."""
    value, low, high = (getattr(scores, name + end, None) for end in ("", "_low", "_high"))
    if value is None:
        return ""
    return f"{value:.1%}" + ("" if low is None else f" ({100 * low:.1f}-{100 * high:.1f})")


def tally(result: kibitz.MatchResult) -> str:
    """Wins-draws-losses, and the score with its 95% interval."""
    counts = result.wins, result.draws, result.losses
    low, high = (100 * limit for limit in score_interval(*counts))
    return f"{'-'.join(map(str, counts))}, {result.score:.1%} ({low:.0f}-{high:.0f})"


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|")
    print(flush=True)


def main(experiment: Callable[[Lab], None], description: str | None) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--budget", type=float, default=1, help="scales every run and match")
    parser.add_argument("--keep", type=Path, help="a folder for the runs, which a rerun reuses")
    parser.add_argument("--plots", type=Path, help="a folder for the curves")
    options = parser.parse_args()
    logging.getLogger("kibitz").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        for each in filter(None, (folder, options.plots)):
            each.mkdir(parents=True, exist_ok=True)
        experiment(Lab(options.corpus, folder, options.budget, options.plots))
