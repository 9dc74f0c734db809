"""How `bundle.py` builds an imitator: a mix of the records, and one long run that resumes."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from stages import Stages, less_held_out, save

import kibitz
from kibitz.cli.training import showing_progress
from kibitz.data import columns
from kibitz.data.preparing import as_dataset
from kibitz.inputs.ratings import AMATEUR, SCALES
from kibitz.records import table as tables
from kibitz.records.record import COLOURS
from kibitz.records.table import lengths, narrowed, numbers

#: Club players are whom it is mostly asked about. These shares of the other moves are kept.
_BY_SPEED = {"rapid": 0.9, "bullet": 0.12, "": 0.4}
_MASTERS, _STRONG_ONLINE, _STRONG = 0.11, 0.45, 2300
#: The first plies recur, so fewer of them teach as much.
_OPENING_PLIES, _OPENING = 8, 0.3


def every_game(records: Path) -> Iterator[pa.Table]:
    with as_dataset(records, kibitz.Filters()) as dataset:
        yield from dataset.read()


def mostly_club_players(folder: Path) -> Iterator[pa.Table]:
    for each in every_game(folder / "train"):
        table = less_held_out(each, folder)
        shares = np.array([_BY_SPEED.get(speed, 1) for speed in columns.speeds(table)])
        shares *= np.where(columns.ratings(table).max(0) > _STRONG, _STRONG_ONLINE, 1)
        shares[columns.rating_scales(table) == SCALES.index("fide")] = _MASTERS
        shares = np.repeat(shares, lengths(table["moves"]))
        shares *= np.where(columns.ply_numbers(table) < _OPENING_PLIES, _OPENING, 1)
        random = np.random.default_rng(numbers(table["key"])[0])
        yield narrowed(table, random.random(len(shares)) < shares)


def professionals_and_amateurs(folder: Path) -> Iterator[pa.Table]:
    keys = np.concatenate([numbers(each["key"]) for each in every_game(folder / "train/pro-*")])
    for each in every_game(folder / "train"):
        table = less_held_out(each, folder)
        is_professional = np.isin(numbers(table["key"]), keys)
        marks = pa.array(np.full(table.num_rows, AMATEUR.number, np.uint16), mask=is_professional)
        for colour in COLOURS:
            table = tables.replace(table, f"{colour}_rating", marks)
        yield table


@dataclass(frozen=True)
class Schedule:
    #: Gives the games to learn from, given the game's folder in the corpus.
    games: Callable[[Path], Iterator[pa.Table]]
    training: dict[str, float]
    #: For the model's card.
    notes: dict[str, str]
    #: What its manifest says otherwise than training wrote, by part.
    amended: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: For the bundled evaluator to score each position, where results are too few to learn from.
    scoring_nodes: int = 0


SCHEDULES = {
    "chess": Schedule(
        mostly_club_players,
        {"epochs": 1, "batch_size": 512, "score_weight": 1},
        {
            "Credit": "Games by the players of Lichess (CC0), and master games from PGN Mentor.",
            "Teachers": "The scores that Lichess's analysis left in the records.",
            "Limits": "Most of the moves are from rapid games that someone wanted analysed. Nearly "
            "all that have clocks are those of two players.",
        },
    ),
    "shogi": Schedule(
        professionals_and_amateurs,
        {"epochs": 5, "score_weight": 1},
        {
            "Credit": "Professional, club and amateur games, by way of ShogiRamenTV/KifuAnalyzer, "
            "inletsun1/shogi_DB2_crawler, iwate-shogikan/kifu, maetomo12312/hozon1250368, "
            "LoveKapibarasan/kifs, LoveKapibarasan/python-dlshogi2 and WandererXII/scalashogi.",
            "Teachers": "The scores of shogi-nnue.",
            "Limits": "No game has ranks, and most of the amateurs' are fast ones on Shogi Wars.",
        },
        {"data": {"ratings": {}, "games_with_ratings": 0}, "play": {"amateurs": True}},
        scoring_nodes=300,
    ),
    "gomoku": Schedule(
        lambda folder: (less_held_out(each, folder) for each in every_game(folder / "train")),
        {"epochs": 2, "batch_size": 512},
        {
            "Credit": "Human renju games, by way of dasimagin/renju, weigoxp/CNNGomoku and "
            "vegtabird/sgf_data, and engine games from gomocup.org.",
            "Limits": "Every game is on 15x15, and none has ratings or standard rules. The games "
            "that name their rules are those of engines, so --rules makes it less like a person.",
        },
    ),
}


class ImitatorBuild(Stages):
    def __init__(self, folder: Path, threads: int) -> None:
        super().__init__(folder.name, folder, time.process_time)
        self.schedule, self.threads = SCHEDULES[folder.name], threads

    def model(self) -> kibitz.Model:
        records = self.stage("records", partial(save, self.schedule.games(self.folder)))
        if self.schedule.scoring_nodes:
            records = self.stage("scored", partial(self._score, records))
        file = kibitz.load(self.stage("trained.kibitz", partial(self._train, records))).file
        hours, amended = sum(self.seconds.values()) / 3600, self.schedule.amended
        manifest = replace(
            file.manifest,
            notes={"Budget": f"{hours:.1f} CPU hours."} | self.schedule.notes,
            **{part: getattr(file.manifest, part) | values for part, values in amended.items()},
        )
        return kibitz.Model(replace(file, manifest=manifest), self.name)

    def _score(self, records: Path, path: Path) -> kibitz.Generated:
        return kibitz.generate(
            f"{self.name}-nnue", path, label=records, nodes=self.schedule.scoring_nodes, lines=0,
            parallel=self.threads,
        )  # fmt: skip

    def _train(self, records: Path, path: Path) -> kibitz.Model:
        with showing_progress() as on_progress:
            return kibitz.train(
                records, path, threads=self.threads, device="cpu", on_progress=on_progress,
                **self.schedule.training,
            )  # fmt: skip
