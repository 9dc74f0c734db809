"""What a teacher has done for a bundled model, against the one that learnt from records alone.

uv run benchmarks/teaching.py CORPUS [GAME...] [--games N]

`tools/bundle.py --teach` leaves that one in build/.
"""

import argparse
from pathlib import Path

from strength import play

import kibitz
from kibitz.data.preparing import as_dataset
from kibitz.data.training_set import TrainingSet
from kibitz.model.scores import score

BUILD, NODES, POSITIONS = Path(__file__).parent.parent / "build", 400, 50_000
PEOPLE = {"chess": "train", "shogi": "train/pro-*", "gomoku": "train/human-98980.renju.xz"}


def imitation(records: Path, *models: str) -> None:
    with as_dataset(records, kibitz.Filters()) as dataset:
        games = TrainingSet(dataset, kibitz.Filters()).validation(POSITIONS)
    new, old = (score(each.outputs, each.encoding, games) for each in map(kibitz.load, models))
    print(
        f"In {new.positions:,} positions of people's validation games: log loss {new.log_loss:.3f} "
        f"against {old.log_loss:.3f} ({new.log_loss / old.log_loss - 1:+.2%}); top-1 "
        f"{new.top1:.1%} against {old.top1:.1%}; winner {new.result_accuracy:.1%} against "
        f"{old.result_accuracy:.1%}.",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("models", nargs="*", default=["chess", "shogi"], metavar="GAME")
    parser.add_argument("--games", type=int, default=200)
    options = parser.parse_args()
    for game in options.models:
        old = str(BUILD / f"{game}-records.kibitz")
        imitation(options.corpus / game / PEOPLE[game], game, old)
        if options.games:
            play(game, f"{game},nodes={NODES}", f"{old},nodes={NODES}", games=options.games)
