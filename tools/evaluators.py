"""Builds a bundled evaluator for `bundle.py`.

An evaluator is made by up to four steps, and `SCHEDULES` says which of them each game takes:

1. It learns from the records, and then from rounds of its own games.
2. A new network is distilled from an outside engine's network, as `distilling.py` describes.
3. If both networks exist, they are joined into one that averages their scores.
4. It learns from more rounds of its own games, which its own search scores.
"""

import os
import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import teacher_networks
import teachers
from distilled import averaged, distilled
from msgspec import structs
from stages import Stages, save, training_games

import kibitz
from kibitz.data.dataset import Dataset
from kibitz.games import GAMES
from kibitz.records.record import records_of
from kibitz.words import counted

#: The games that a network learns from are shuffled into groups of this many.
_GAMES_PER_GROUP = 4000


class Variant(NamedTuple):
    """A set of rules and a board size, with the number of games in one round of self-play."""

    games: int
    #: These are patterns of files in the game's folder of the corpus. Self-play starts from their
    #: openings.
    openings: tuple[str, ...] = ("train/*",)
    rules: str | None = None
    size: int | None = None


class SelfPlay(NamedTuple):
    """The recipe for some rounds of self-play, each of which is followed by training."""

    rounds: int
    variants: list[Variant]
    #: An opening is cut at a ply in this range.
    plies: tuple[int, int]
    nodes: int
    epochs: float
    lr_scale: float = 1
    #: A function that replaces the games' scores with an outside engine's, in the records too.
    label: Callable[[pa.Table], pa.Table] | None = None


class FromRecords(NamedTuple):
    """The recipe for step 1. The first network learns for `samples` from the records alone."""

    channels: int
    samples: int
    self_play: SelfPlay


class Distilling(NamedTuple):
    """The recipe for step 2."""

    teacher: type[teacher_networks.TeacherNetwork]
    channels: int
    minutes: float


class Schedule(NamedTuple):
    """The recipe for one game's evaluator."""

    #: These are the records to learn from. Each list has patterns of files of one board size.
    records: list[tuple[str, ...]]
    teachers: str
    credit: str
    first: FromRecords | None = None
    second: Distilling | None = None
    #: This is step 4, which is also what `--go-on --rounds` repeats.
    last: SelfPlay | None = None


_GOMOKU_OPENINGS = ("train/gomocup-*", "train/human-98980*")
_GOMOKU_SELF_PLAY = SelfPlay(
    rounds=3,
    variants=[
        Variant(20_000, _GOMOKU_OPENINGS, "freestyle", 15),
        Variant(18_000, _GOMOKU_OPENINGS, "renju", 15),
        Variant(5000, _GOMOKU_OPENINGS, "standard", 15),
        Variant(4000, ("train-20x20/*",), "freestyle", 20),
    ],
    plies=(3, 14),
    nodes=600,
    epochs=8,
)

SCHEDULES = {
    "chess": Schedule(
        [("train/*",)],
        teachers="The network of Stockfish 15.1, in people's games and in its own searches.",
        credit="Games by the players of Lichess (CC0), and master games from PGN Mentor.",
        second=Distilling(teacher_networks.Stockfish, 512, 20),
    ),
    "shogi": Schedule(
        [("train/*",)],
        teachers="GPS Shogi 0.7.0's evaluation, YaneuraOu's K-P network, the moves that people "
        "played, and its own search.",
        credit="Professional, club and amateur games, by way of ShogiRamenTV/KifuAnalyzer, "
        "kuri-dKB/shogi, inletsun1/shogi_DB2_crawler, iwate-shogikan/kifu, "
        "maetomo12312/hozon1250368, LoveKapibarasan/python-dlshogi2, LoveKapibarasan/kifs and "
        "WandererXII/scalashogi.",
        first=FromRecords(
            128,
            8_000_000,
            SelfPlay(9, [Variant(18_000)], (10, 70), 100, 13, label=teachers.labelled_by_gps_shogi),
        ),
        second=Distilling(teacher_networks.YaneuraOu, 384, 20),
        last=SelfPlay(1, [Variant(60_000)], (10, 70), nodes=120, epochs=3, lr_scale=0.2),
    ),
    "gomoku": Schedule(
        [("train/gomocup-*",), ("train-20x20/*",)],
        teachers="The moves and results of Gomocup's engines, and its own search.",
        credit="Engine games from gomocup.org, and human openings by way of dasimagin/renju.",
        first=FromRecords(128, 4_000_000, _GOMOKU_SELF_PLAY),
        last=_GOMOKU_SELF_PLAY._replace(rounds=0),
    ),
}


class EvaluatorBuild(Stages):
    def __init__(self, folder: Path, threads: int, teacher: Path | None) -> None:
        """Open the build. `teacher` is the file of the outside engine's network, for step 2."""
        super().__init__(f"{folder.name}-nnue", folder, lambda: sum(os.times()[:4]))
        self.schedule, self.threads, self.teacher = SCHEDULES[folder.name], threads, teacher
        self.rounds = 0

    def model(self) -> kibitz.Model:
        """Return an evaluator that is built from nothing."""
        schedule, best = self.schedule, None
        if schedule.first:
            channels, samples, self_play = schedule.first
            train = partial(self._train, self._records(self_play), None, channels=channels)
            best = self.stage("0.kibitz", partial(train, samples=samples))
            best = self._self_taught(self_play, best, None, channels=channels)
        if schedule.second:
            distil = partial(self._distil, None, schedule.second.minutes)
            new = self.stage("distilled.kibitz", distil)
            best = self.stage("averaged.kibitz", partial(averaged, new, best)) if best else new
        if schedule.last:
            best = self._self_taught(schedule.last, best, best)
        return self._with_card(best, 0)

    def continued(self, start: Path, minutes: float, rounds: int) -> kibitz.Model:
        """Return the evaluator `start` after more `minutes` of step 2 or `rounds` of step 4."""
        schedule, best = self.schedule, self.stage("start.kibitz", kibitz.load(start).save)
        before = kibitz.load(best).info["training"]
        self.rounds = before.get("rounds", 0)
        if schedule.last:
            best = self._self_taught(schedule.last._replace(rounds=rounds), best, best)
        else:
            best = self.stage("more.kibitz", partial(self._distil, best, minutes))
        return self._with_card(best, before.get("cpu_hours", 0))

    def _distil(self, base: Path | None, minutes: float, path: Path) -> None:
        if not self.teacher:
            raise SystemExit("Give the file of the teacher's network, as --teacher.")
        (records,), recipe = self._records(None), self.schedule.second
        teacher = partial(recipe.teacher, self.teacher)
        distilled(Dataset(records), teacher, base, recipe.channels, minutes, self.threads).save(
            path
        )

    def _self_taught(self, recipe: SelfPlay, best: Path, base: Path | None, **options: int) -> Path:
        """Return the evaluator after the recipe's rounds, of which `best` plays the first.

        Every round's network learns from all the games so far, and starts from `base`.
        """
        games = self._records(recipe)
        train = partial(self._train, games, base, epochs=recipe.epochs, lr_scale=recipe.lr_scale)
        for _ in range(recipe.rounds):
            self.rounds += 1
            for number, variant in enumerate(recipe.variants):
                play = partial(self._self_play, best, recipe, variant)
                games.append(self._games(f"{self.rounds}-games-{number}", play, recipe))
            best = self.stage(f"{self.rounds}.kibitz", partial(train, **options))
        return best

    def _train(self, games: list[Path], base: Path | None, path: Path, **options: float) -> object:
        """Train on the `games`. They are joined here, since `train` would keep one board size."""
        table = pa.concat_tables(table for each in games for table in Dataset(each).read())
        table = table.take(np.random.default_rng(0).permutation(len(table)))
        firsts = range(0, len(table), _GAMES_PER_GROUP)
        joined = self.stage(
            f"{path.stem.removeprefix(self.name + '-')}-all",
            partial(save, (table.slice(first, _GAMES_PER_GROUP) for first in firsts)),
        )
        return kibitz.train(
            joined, path, arch="nnue", from_model=base, threads=self.threads, checks=4, **options
        )

    def _records(self, recipe: SelfPlay | None) -> list[Path]:
        return [
            self._games(f"records-{number}", partial(self._read, patterns), recipe)
            for number, patterns in enumerate(self.schedule.records)
        ]

    def _games(self, name: str, make: Callable[[Path], object], recipe: SelfPlay | None) -> Path:
        games = self.stage(name, make)
        if not (label := recipe and recipe.label):
            return games
        return self.stage(f"{name}-labelled", partial(save, map(label, Dataset(games).read())))

    def _read(self, patterns: tuple[str, ...], path: Path) -> None:
        save(training_games(self.folder, patterns), path)

    def _self_play(
        self, model: Path, recipe: SelfPlay, variant: Variant, path: Path
    ) -> kibitz.Generated:
        source = self.stage(f"openings-{variant.size}", partial(self._read, variant.openings))
        dataset, draw = Dataset(source), random.Random(f"{self.rounds} {variant}")
        groups = draw.sample(
            range(len(dataset.groups)), min(variant.games // 1500 + 1, len(dataset.groups))
        )
        records = [each for table in dataset.read(groups) for each in records_of(table)]
        cut = (
            kibitz.Record(
                game=each.game,
                start=each.start,
                rules=each.rules,
                size=each.size,
                moves=each.moves[: draw.randint(*recipe.plies)],
            )
            for each in draw.choices(records, k=variant.games)
        )
        kibitz.write(cut, openings := path.with_suffix(".jsonl"))
        return kibitz.generate(
            model,
            path,
            games=variant.games,
            nodes=recipe.nodes,
            rules=variant.rules,
            size=variant.size,
            openings=openings,
            lines=0,
            parallel=self.threads,
            seed=self.rounds,
        )

    def _with_card(self, best: Path, earlier_hours: float) -> kibitz.Model:
        """Return the model with its notes, its rounds and its CPU time in the manifest."""
        model, hours = kibitz.load(best), earlier_hours + sum(self.seconds.values()) / 3600
        rounds = f", with {counted(self.rounds, 'round')} of self-play" * bool(self.rounds)
        notes = {
            "Budget": f"{hours:.1f} CPU hours{rounds}.",
            "Teachers": self.schedule.teachers,
            "Credit": self.schedule.credit,
        }
        manifest = model.file.manifest
        training = structs.replace(
            manifest.training, base=None, rounds=self.rounds, cpu_hours=round(hours, 3)
        )
        # After games of several sizes, the model should still play on the usual board by default.
        game = GAMES[manifest.game]
        size = game.size_of(game.board())
        manifest = structs.replace(manifest, notes=notes, training=training, size=size)
        return kibitz.Model(replace(model.file, manifest=manifest), self.name)
