"""How `bundle.py` builds an imitator: from the records, and perhaps from a teacher too."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from stages import Stages

import kibitz
from kibitz.cli.training import showing_progress
from kibitz.records.advice import SELF_PLAY

#: Each pass's records and options. Shogi runs out of games long before it runs out of time, and
#: ends on the professionals, so that it is they whom it imitates.
PASSES = {
    "chess": [("train", {"minutes": 50, "balance": True})],
    "shogi": [("train", {"epochs": 8}), ("train/pro-*", {"epochs": 1})],
    "gomoku": [("train", {"minutes": 25})],
}


@dataclass
class Lessons:
    #: For the model's card.
    described: str
    #: At so little depth its scores are better than the network's, but its moves are worse.
    teacher: str
    #: It scores so many of the records, and so many of the model's own games. Those hold the
    #: lopsided positions that a search meets, and that good players never reach.
    records: int
    own_games: int
    training: dict[str, float]


LESSONS = {
    "chess": Lessons(
        "The scores of Stockfish 15.1, at depth 1.",
        "cmd:stockfish,Hash=1,depth=1", records=20_000, own_games=0,
        training={"epochs": 1, "learning_rate": 3},
    ),
    "shogi": Lessons(
        "The scores of GPS Shogi, at depth 1.",
        "cmd:gpsusi,LimitDepth==1,BookDepth=0,Thread=1", records=1200, own_games=800,
        training={"epochs": 3, "learning_rate": 4},
    ),
}  # fmt: skip
NOTES = {
    "chess": {
        "Credit": "Games by the players of Lichess (CC0), and master games from PGN Mentor.",
        "Tested on": "Lichess games at every speed and level, and the games of a few masters.",
        "Limits": "Few of the games are slow ones between club players. It does not see the clock.",
    },
    "shogi": {
        "Credit": "Professional, club and amateur games, by way of ShogiRamenTV/KifuAnalyzer, "
        "iwate-shogikan/kifu, maetomo12312/hozon1250368, LoveKapibarasan/python-dlshogi2 and "
        "WandererXII/scalashogi.",
        "Scored on": "Professional games, which the last pass was limited to.",
        "Limits": "So few games teach little about who is winning. None has ratings.",
    },
    "gomoku": {
        "Credit": "Human renju games, by way of dasimagin/renju, weigoxp/CNNGomoku and "
        "vegtabird/sgf_data, and engine games from gomocup.org.",
        "Limits": "Every game is on 15x15, and none has ratings or standard rules. The games that "
        "name their rules are those of engines, so --rules makes it less like a person.",
    },
}


class Build(Stages):
    def train(self, records: object, path: Path, **options: object) -> kibitz.Model:
        with showing_progress() as on_progress:
            return kibitz.train(
                records, path, test=self.held_out, threads=2, device="cpu",
                on_progress=on_progress, **options,
            )  # fmt: skip

    def from_records(self, path: Path) -> None:
        passes = [None]
        for number, (records, options) in enumerate(PASSES[self.name]):
            make = partial(self.train, self.folder / records, from_model=passes[-1], **options)
            passes.append(self.stage(f"pass-{number}.kibitz", make))
        merged(passes[1:], path)

    def labelled(self, base: Path, lessons: Lessons) -> Iterator[Path]:
        # Searches so short leave a worker waiting for a quarter of the time.
        label = partial(kibitz.generate, lessons.teacher, lines=0, parallel=3, movetime=1)
        make = partial(label, label=self.folder / "train", games=lessons.records)
        yield self.stage("labelled", make)
        if lessons.own_games:
            own = self.stage("own.jsonl", partial(own_games, base, lessons.own_games))
            yield self.stage("own-labelled", partial(label, label=own))

    def taught(self, base: Path, lessons: Lessons) -> Path:
        labelled = list(self.labelled(base, lessons))
        make = partial(self.train, labelled, from_model=base, **lessons.training)
        return self.stage("taught.kibitz", make)


def own_games(model: Path, games: int, path: Path) -> None:
    player, played = f"{model},temperature=0.7", path.with_suffix(".played.jsonl")
    if kibitz.match(player, player, games=games, output=played).games < games:
        raise SystemExit("Stopped early.")
    # So careless a player throws away any lead, which would make a score seem to mean nothing.
    unfinished = partial(replace, event=SELF_PLAY, winner=None, ending=None)
    kibitz.write((unfinished(each, moves=each.moves[:-1]) for each in kibitz.read(played)), path)
    played.unlink()


def merged(stages: list[Path], path: Path, **changes: object) -> None:
    """The last weights and test scores, with the first stage's games and curves."""
    files = [kibitz.load(each).file for each in stages]
    first, last = files[0].manifest, files[-1].manifest
    samples = sum(each.manifest.training["samples"] for each in files)
    totals = {"samples": samples, "kept_samples": samples, "steps": last.training["steps"]}
    taught = {key: each for key, each in last.data.items() if key.startswith("positions_with")}
    manifest = replace(last, data=first.data | taught, training=first.training | totals, **changes)
    replace(files[-1], manifest=manifest).write(path)


def rebuild(folder: Path, output: Path, lessons: Lessons | None) -> None:
    build = Build(folder.name, folder)
    stages = [build.stage("records.kibitz", build.from_records)]
    if lessons:
        stages.append(build.taught(stages[0], lessons))
    # The passes are counted in the stage that they make up.
    minutes = sum(each for name, each in build.seconds.items() if "pass" not in name) / 60
    notes = {"Budget": f"{minutes:.0f} minutes on two CPU cores."} | NOTES[build.name]
    if lessons:
        notes["Teacher"] = lessons.described
    test = kibitz.load(stages[-1]).info["metrics"]["test"]
    merged(stages, output, notes=notes, metrics={"validation": None, "test": test})
