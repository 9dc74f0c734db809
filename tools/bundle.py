"""Rebuilds a bundled model, in under an hour on two cores. Run it again to resume.

uv run tools/bundle.py CORPUS GAME
"""

import argparse
from dataclasses import replace
from pathlib import Path

import kibitz
from kibitz.cli import views
from kibitz.cli.training import showing_progress
from kibitz.model.bundled import FOLDER

MOST_BYTES = 3_000_000
#: The training files hold copies of games in each of these.
HELD_OUT = ("test", "review", "players")
#: Finished stages wait here. Empty it to train afresh.
WORK = Path(__file__).parent.parent / "build"
#: Each stage's records and options. Shogi runs out of games long before it runs out of time, and
#: ends on the professionals, so that it is they whom it imitates.
STAGES = {
    "chess": [("train", {"minutes": 50, "balance": True})],
    "shogi": [("train", {"epochs": 8}), ("train/pro-*", {"epochs": 1})],
    "gomoku": [("train", {"minutes": 25})],
}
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


def stage(folder: Path, number: int, base: kibitz.Model | None) -> kibitz.Model:
    path, (records, options) = WORK / f"{folder.name}-{number}.kibitz", STAGES[folder.name][number]
    if path.exists() and (done := kibitz.load(path)).info["notes"]:
        return done
    held_out = [folder / name for name in HELD_OUT if (folder / name).is_dir()]
    with showing_progress() as on_progress:
        model = kibitz.train(
            folder / records, path, from_model=base, test=held_out, threads=2, device="cpu",
            on_progress=on_progress, **options,
        )  # fmt: skip
    if model.report.interrupted:
        raise SystemExit("Stopped early.")
    save(model, path, notes={"seconds": str(model.report.seconds)})
    return kibitz.load(path)


def save(model: kibitz.Model, path: Path, **changes: object) -> None:
    replace(model.file, manifest=replace(model.file.manifest, **changes)).write(path)


def rebuild(corpus: Path, game: str, output: Path) -> None:
    """The card has the first stage's data and curves, and the last one's scores."""
    models = []
    for number in range(len(STAGES[game])):
        models.append(stage(corpus / game, number, models[-1] if models else None))
    cards = [model.info for model in models]
    minutes = sum(float(card["notes"]["seconds"]) for card in cards) / 60
    samples = sum(card["training"]["samples"] for card in cards)
    totals = {"samples": samples, "kept_samples": samples, "steps": cards[-1]["training"]["steps"]}
    save(
        models[-1],
        output,
        data=cards[0]["data"],
        training=cards[0]["training"] | totals,
        notes={"Budget": f"{minutes:.0f} minutes on two CPU cores."} | NOTES[game],
    )
    print(views.model_card(kibitz.load(output).info))
    if output.stat().st_size > MOST_BYTES:
        raise SystemExit(f"{output} is over {MOST_BYTES:,} bytes.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("game", choices=STAGES)
    options = parser.parse_args()
    for each in (FOLDER, WORK):
        each.mkdir(exist_ok=True)
    rebuild(options.corpus, options.game, FOLDER / f"{options.game}.kibitz")
