"""Rebuilds a bundled model.

uv run tools/bundle.py CORPUS GAME [--go-on] [--yaneuraou PATH]
uv run tools/bundle.py CORPUS GAME-nnue [--teacher FILE] [--go-on [--minutes M] [--rounds N]]

The shogi imitator's teacher is YaneuraOu with its K-P network, as eval/nn.bin beside the program.
That file is also the `--teacher` of the shogi evaluator, which needs Debian's `gpsshogi` on the
PATH too. The chess evaluator's `--teacher` is the file that `stockfish export_net FILE` writes.
Each stage's product waits in build/, so that running it again resumes. Empty that to start afresh.
"""

import argparse
import logging
from pathlib import Path

import evaluators
import imitators
import mixes

import kibitz
from kibitz.cli import views
from kibitz.model.bundled import FOLDER

MAX_BYTES = 5_000_000

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    names = [*imitators.SCHEDULES, *(f"{game}-nnue" for game in evaluators.SCHEDULES)]
    parser.add_argument("model", choices=names)
    parser.add_argument("--go-on", action="store_true", help="start from the bundled model")
    parser.add_argument("--minutes", type=float, default=20, help="for going on with chess-nnue")
    parser.add_argument("--rounds", type=int, default=1, help="for going on with other evaluators")
    parser.add_argument("--teacher", type=Path, help="the network that an evaluator learns from")
    parser.add_argument("--yaneuraou", type=Path, help="the engine that scores shogi positions")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    game, output = options.model.removesuffix("-nnue"), FOLDER / f"{options.model}.kibitz"
    if game == options.model:
        sources = mixes.Sources(options.corpus / game, options.yaneuraou)
        build = imitators.ImitatorBuild(sources, options.threads)
        model = build.model(output if options.go_on else None)
    else:
        build = evaluators.EvaluatorBuild(options.corpus / game, options.threads, options.teacher)
        if options.go_on:
            model = build.continued(output, options.minutes, options.rounds)
        else:
            model = build.model()
    # Saving over a model would keep the old one beside it, inside the package. Git has that one.
    output.unlink(missing_ok=True)
    model.save(output)
    print(views.model_card(kibitz.load(output).file.manifest))
    if output.stat().st_size > MAX_BYTES:
        raise SystemExit(f"{output} is over {MAX_BYTES:,} bytes.")
