"""Rebuilds a bundled model on two cores: from the records, and with --teach, from a teacher too.

uv run tools/bundle.py CORPUS GAME [--teach]

The teachers are Debian's `stockfish` and `gpsshogi`, and must be on the PATH.
Each stage's product waits in build/, so that running it again resumes. Empty that to start afresh.
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import kibitz
from kibitz.cli import views
from kibitz.cli.training import showing_progress
from kibitz.model.bundled import FOLDER
from kibitz.records.advice import SELF_PLAY

MOST_BYTES = 3_000_000
#: The training files hold copies of games in each of these.
HELD_OUT = ("test", "review", "players")
WORK = Path(__file__).parent.parent / "build"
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


@dataclass
class Build:
    #: The game's, in the corpus.
    folder: Path

    def __post_init__(self) -> None:
        self.game = self.folder.name
        self.held_out = [self.folder / name for name in HELD_OUT if (self.folder / name).is_dir()]
        self._log = WORK / f"{self.game}-seconds.json"
        #: Of each finished stage.
        self.seconds = json.loads(self._log.read_text()) if self._log.exists() else {}

    def stage(self, name: str, make: Callable[[Path], object]) -> Path:
        path, began = WORK / f"{self.game}-{name}", time.monotonic()
        if name not in self.seconds:
            made = make(path)
            if getattr(getattr(made, "report", made), "interrupted", False):
                raise SystemExit("Stopped early.")
            self.seconds[name] = time.monotonic() - began
            self._log.write_text(json.dumps(self.seconds))
        return path

    def train(self, records: object, path: Path, **options: object) -> kibitz.Model:
        with showing_progress() as on_progress:
            return kibitz.train(
                records, path, test=self.held_out, threads=2, device="cpu",
                on_progress=on_progress, **options,
            )  # fmt: skip

    def from_records(self, path: Path) -> None:
        passes = [None]
        for number, (records, options) in enumerate(PASSES[self.game]):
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
    build = Build(folder)
    stages = [build.stage("records.kibitz", build.from_records)]
    if lessons:
        stages.append(build.taught(stages[0], lessons))
    # The passes are counted in the stage that they make up.
    minutes = sum(each for name, each in build.seconds.items() if "pass" not in name) / 60
    notes = {"Budget": f"{minutes:.0f} minutes on two CPU cores."} | NOTES[build.game]
    if lessons:
        notes["Teacher"] = lessons.described
    test = kibitz.load(stages[-1]).info["metrics"]["test"]
    merged(stages, output, notes=notes, metrics={"validation": None, "test": test})
    print(views.model_card(kibitz.load(output).info))
    if output.stat().st_size > MOST_BYTES:
        raise SystemExit(f"{output} is over {MOST_BYTES:,} bytes.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("game", choices=PASSES)
    parser.add_argument("--teach", action="store_true", help=" or ".join(LESSONS))
    options = parser.parse_args()
    for each in (FOLDER, WORK):
        each.mkdir(exist_ok=True)
    lessons = LESSONS[options.game] if options.teach else None
    rebuild(options.corpus / options.game, FOLDER / f"{options.game}.kibitz", lessons)
