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
#: Shogi runs out of games long before it runs out of time.
BUDGETS = {
    "chess": {"minutes": 50, "balance": True},
    "shogi": {"epochs": 8},
    "gomoku": {"minutes": 35},
}
NOTES = {
    "chess": {
        "Credit": "Games by the players of Lichess (CC0), and master games from PGN Mentor.",
        "Test games": "Lichess games at every speed and level, and the games of a few masters.",
        "Limits": "Few of the games are slow ones between club players. It does not see the clock.",
    },
    "shogi": {
        "Credit": "Professional, club and amateur games, by way of ShogiRamenTV/KifuAnalyzer, "
        "iwate-shogikan/kifu, maetomo12312/hozon1250368, LoveKapibarasan/python-dlshogi2 and "
        "WandererXII/scalashogi.",
        "Limits": "So few games teach little about who is winning. None has ratings.",
    },
    "gomoku": {
        "Credit": "Human renju games, by way of dasimagin/renju, weigoxp/CNNGomoku and "
        "vegtabird/sgf_data, and engine games from gomocup.org.",
        "Limits": "Every game is on 15x15, and none has ratings or standard rules. The games that "
        "name their rules are those of engines, so --rules makes it less like a person.",
    },
}


def rebuild(corpus: Path, game: str, output: Path) -> None:
    folder, budget = corpus / game, BUDGETS[game]
    held_out = [folder / name for name in HELD_OUT if (folder / name).is_dir()]
    with showing_progress() as on_progress:
        model = kibitz.train(
            folder / "train", output, test=held_out, threads=2, device="cpu",
            on_progress=on_progress, **budget,
        )  # fmt: skip
    if model.report.interrupted:
        raise SystemExit("Stopped early.")
    spent = {"Budget": f"{model.report.seconds / 60:.0f} minutes on two CPU cores."}
    manifest = replace(model.file.manifest, notes=spent | NOTES[game])
    replace(model.file, manifest=manifest).write(output)
    print(views.model_card(kibitz.load(output).info))
    if output.stat().st_size > MOST_BYTES:
        raise SystemExit(f"{output} is over {MOST_BYTES:,} bytes.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("game", choices=BUDGETS)
    options = parser.parse_args()
    FOLDER.mkdir(exist_ok=True)
    rebuild(options.corpus, options.game, FOLDER / f"{options.game}.kibitz")
