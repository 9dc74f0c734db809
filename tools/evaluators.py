"""Builds a bundled evaluator for `bundle.py`, first from records and then by self-play."""

import os
import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import teachers
from msgspec import structs
from stages import Stages, less_held_out, save

import kibitz
from kibitz.data.dataset import Dataset
from kibitz.data.preparing import as_dataset
from kibitz.records.record import records_of
from kibitz.words import counted


class Schedule(NamedTuple):
    """The recipe for one game's evaluator."""

    #: These are patterns of files in the corpus's `train` folder: the records to learn from, and
    #: those whose openings self-play starts from.
    records: list[str]
    openings: list[str]
    #: An opening is cut at a ply in this range.
    plies: tuple[int, int]
    #: The number of self-play games in one round, for each set of rules.
    games: dict[str | None, int]
    nodes: int
    channels: int
    #: The budget is `samples` for the first network, and `epochs` for each later one.
    samples: int
    epochs: float
    teachers: str
    credit: str
    #: A function that adds an outside engine's scores to a table of games, including self-play
    #: games.
    label: Callable[[pa.Table], pa.Table] | None = None


SCHEDULES = {
    "chess": Schedule(
        ["*"],
        ["lichess-league*", "lichess-kaggle*", "lichess-arenas*"],
        plies=(6, 50),
        games={None: 30_000},
        nodes=60,
        channels=256,
        samples=40_000_000,
        epochs=13,
        teachers="Stockfish 15.1 at depth 1, in people's games and in its own.",
        credit="Games by the players of Lichess (CC0), and master games from PGN Mentor.",
        label=partial(teachers.labelled, teachers.stockfish),
    ),
    "shogi": Schedule(
        ["*"],
        ["*"],
        plies=(10, 70),
        games={None: 18_000},
        nodes=100,
        channels=128,
        samples=8_000_000,
        epochs=13,
        teachers="GPS Shogi 0.7.0's evaluation, in people's games and in its own.",
        credit="Professional, club and amateur games, by way of ShogiRamenTV/KifuAnalyzer, "
        "kuri-dKB/shogi, inletsun1/shogi_DB2_crawler, iwate-shogikan/kifu, "
        "maetomo12312/hozon1250368, LoveKapibarasan/python-dlshogi2, LoveKapibarasan/kifs and "
        "WandererXII/scalashogi.",
        label=partial(teachers.labelled, teachers.gps_shogi),
    ),
    "gomoku": Schedule(
        ["gomocup-*"],
        ["gomocup-*", "human-98980*"],
        plies=(3, 14),
        games={"freestyle": 6000, "renju": 4000, "standard": 1000},
        nodes=600,
        channels=64,
        samples=4_000_000,
        epochs=6,
        teachers="The moves and results of Gomocup's engines, and its own search.",
        credit="Engine games from gomocup.org, and human openings by way of dasimagin/renju.",
    ),
}


class EvaluatorBuild(Stages):
    def __init__(self, folder: Path, threads: int) -> None:
        super().__init__(f"{folder.name}-nnue", folder, lambda: sum(os.times()[:4]))
        self.schedule, self.threads = SCHEDULES[folder.name], threads

    def model(self, rounds: int, start: Path | None) -> kibitz.Model:
        """Return the evaluator after `rounds` more rounds of self-play.

        Every network learns from all the games so far, and begins with the same weights as the
        first.
        """
        schedule = self.schedule
        games = [self._games("records", partial(self._records, schedule.records))]
        openings = self.stage("openings", partial(self._records, schedule.openings))
        base = start and self.stage("start.kibitz", kibitz.load(start).save)
        train = partial(
            kibitz.train,
            games,
            arch="nnue",
            channels=schedule.channels,
            from_model=base,
            threads=self.threads,
            checks=4,
        )
        best = base or self.stage("0.kibitz", partial(train, samples=schedule.samples))
        earlier = kibitz.load(base).info["training"].get("rounds", 0) if base else 0
        for number in range(earlier + 1, earlier + rounds + 1):
            for rules, count in schedule.games.items():
                play = partial(self._self_play, best, openings, rules, count, number)
                games.append(self._games(f"{number}-{rules or 'games'}", play))
            best = self.stage(f"{number}.kibitz", partial(train, epochs=schedule.epochs))
        return self._with_card(best, base, earlier + rounds)

    def _games(self, name: str, make: Callable[[Path], object]) -> Path:
        games, label = self.stage(name, make), self.schedule.label
        if not label:
            return games
        return self.stage(f"{name}-labelled", partial(save, map(label, Dataset(games).read())))

    def _records(self, patterns: list[str], path: Path) -> None:
        """Write the matching training records as a dataset, without any game that is held out."""
        files = sorted({file for each in patterns for file in (self.folder / "train").glob(each)})
        with as_dataset(files, kibitz.Filters()) as dataset:
            save((less_held_out(each, self.folder) for each in dataset.read()), path)

    def _self_play(
        self, model: Path, source: Path, rules: str | None, games: int, seed: int, path: Path
    ) -> kibitz.Generated:
        dataset, draw = Dataset(source), random.Random(f"{seed} {rules}")
        groups = draw.sample(
            range(len(dataset.groups)), min(games // 1500 + 1, len(dataset.groups))
        )
        cut = (
            kibitz.Record(
                game=each.game,
                start=each.start,
                rules=each.rules,
                size=each.size,
                moves=each.moves[: draw.randint(*self.schedule.plies)],
            )
            for table in dataset.read(groups)
            for each in records_of(table)
        )
        kibitz.write(cut, openings := path.with_suffix(".jsonl"))
        return kibitz.generate(
            model,
            path,
            games=games,
            nodes=self.schedule.nodes,
            rules=rules,
            openings=openings,
            lines=0,
            parallel=self.threads,
            seed=seed,
        )

    def _with_card(self, best: Path, base: Path | None, rounds: int) -> kibitz.Model:
        """Return the model with its notes, its rounds and its CPU time in the manifest."""
        model = kibitz.load(best)
        manifest, before = model.file.manifest, kibitz.load(base).info["training"] if base else {}
        hours = before.get("cpu_hours", 0) + sum(self.seconds.values()) / 3600
        notes = {
            "Budget": f"{hours:.1f} CPU hours, with {counted(rounds, 'round')} of self-play.",
            "Teachers": self.schedule.teachers,
            "Credit": self.schedule.credit,
        }
        training = structs.replace(
            manifest.training, base=None, rounds=rounds, cpu_hours=round(hours, 3)
        )
        manifest = structs.replace(manifest, notes=notes, training=training)
        return kibitz.Model(replace(model.file, manifest=manifest), self.name)
