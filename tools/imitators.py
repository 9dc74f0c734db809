"""Builds a bundled imitator for `bundle.py`, by long runs that each have their own mix of games."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import mixes
import pyarrow as pa
import torch
from msgspec import structs
from stages import Stages, save

import kibitz
from kibitz.cli.training import showing_progress


@dataclass(frozen=True)
class Run:
    #: A function that yields the games to learn from.
    games: Callable[[mixes.Sources], Iterator[pa.Table]]
    #: Arguments of `kibitz.train`.
    training: dict[str, float]


@dataclass(frozen=True)
class Schedule:
    #: Each run starts from the model that the one before it made.
    runs: list[Run]
    #: Text for the model's card, by heading.
    notes: dict[str, str]
    #: Entries of the manifest that are to differ from what training wrote, by part.
    amended: dict[str, dict[str, Any]] = field(default_factory=dict)


_CHESS = {"epochs": 1, "batch_size": 512, "score_weight": 1}
SCHEDULES = {
    "chess": Schedule(
        [
            Run(partial(mixes.mostly_club_players, mixes.FIRST_CHESS_SHARES), _CHESS),
            Run(
                partial(mixes.mostly_club_players, mixes.SECOND_CHESS_SHARES), _CHESS | {"seed": 1}
            ),
        ],
        {
            "Credit": "Games by the players of Lichess (CC0), and master games from PGN Mentor.",
            "Teachers": "The scores that Lichess's analysis left in the records.",
            "Limits": "Most of the moves are from rapid games that someone wanted analysed. Nearly "
            "all that have clocks are those of two players.",
        },
    ),
    "shogi": Schedule(
        [
            Run(mixes.professionals_and_amateurs, {"samples": 5_000_000}),
            Run(mixes.scored_by_yaneuraou, {"epochs": 3, "blocks": 6, "seed": 1}),
            Run(mixes.scored_by_yaneuraou, {"epochs": 1, "batch_size": 512, "seed": 2}),
        ],
        {
            "Credit": "Professional, club and amateur games, by way of ShogiRamenTV/KifuAnalyzer, "
            "kuri-dKB/shogi, inletsun1/shogi_DB2_crawler, iwate-shogikan/kifu, "
            "maetomo12312/hozon1250368, LoveKapibarasan/kifs, LoveKapibarasan/python-dlshogi2 and "
            "WandererXII/scalashogi.",
            "Teachers": "The scores of YaneuraOu with its K-P network, at 1,000 nodes.",
            "Limits": "No game has ranks, and most of the amateurs' are fast ones on Shogi Wars. "
            "The count of games includes about 208,000 of their positions that were shown alone.",
        },
        {"data": {"ratings": {}, "games_with_ratings": 0}, "play": {"amateurs": True}},
    ),
    "gomoku": Schedule(
        [Run(mixes.training_games, {"epochs": 2, "batch_size": 512})],
        {
            "Credit": "Human renju games, by way of dasimagin/renju, weigoxp/CNNGomoku and "
            "vegtabird/sgf_data, and engine games from gomocup.org.",
            "Limits": "Every game is on 15x15, and none has ratings. The games that name their "
            "rules are those of engines, so --rules makes it less like a person.",
        },
    ),
}


def _cpu_seconds() -> float:
    """Return the processor time of this process and of the engines that it has run."""
    return time.process_time() + os.times().children_user + os.times().children_system


class ImitatorBuild(Stages):
    def __init__(self, sources: mixes.Sources, threads: int) -> None:
        super().__init__(sources.folder.name, sources.folder, _cpu_seconds)
        self.schedule, self.sources, self.threads = SCHEDULES[self.name], sources, threads

    def model(self, start: Path | None = None) -> kibitz.Model:
        """Make every run of the schedule, or with a model to `start` from, only the last."""
        path, runs = start, list(enumerate(self.schedule.runs, 1))
        for number, run in runs[-1:] if start else runs:
            # Runs on the same games share one dataset, since scoring it takes long.
            first = next(each for each, other in runs if other.games is run.games)
            records = self.stage(f"records-{first}", partial(save, run.games(self.sources)))
            path = self.stage(f"trained-{number}.kibitz", partial(self._train, run, records, path))
        processor = torch.cpu.get_capabilities()["cpu_name"]
        budget = (
            f"{sum(self.seconds.values()) / 3600:.1f} CPU hours on an {processor}, with no GPU."
        )
        if start:
            budget += f" Before that: {kibitz.load(start).file.manifest.notes['Budget']}"
        return with_card(kibitz.load(path), self.name, budget)

    def _train(self, run: Run, records: Path, start: Path | None, path: Path) -> kibitz.Model:
        with showing_progress() as on_progress:
            return kibitz.train(
                records,
                path,
                from_model=start,
                threads=self.threads,
                device="cpu",
                on_progress=on_progress,
                **run.training,
            )


def with_card(model: kibitz.Model, name: str, budget: str) -> kibitz.Model:
    """Return `model` with the notes and amendments of its schedule."""
    file, schedule = model.file, SCHEDULES[name]
    sections = {
        section: structs.replace(getattr(file.manifest, section), **changes)
        for section, changes in schedule.amended.items()
    }
    manifest = structs.replace(file.manifest, notes={"Budget": budget} | schedule.notes, **sections)
    return kibitz.Model(replace(file, manifest=manifest), name)
