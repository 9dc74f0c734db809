"""Commands that look back: at a game, or at training runs."""

import re
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

import kibitz
from kibitz.cli import terminal, views
from kibitz.cli.options import OUTPUT, Json, Records
from kibitz.errors import KibitzError


def review(
    *records: Records,
    model: str | None = None,
    index: int = 1,
    rating: str | None = None,
    plies: str | None = None,
    json: Json = False,
) -> None:
    """Show what each move of a game did to its player's chances.

    Example: kibitz review games.pgn --index 3 --rating 1500

    Args:
        model: A .kibitz file that predicts results. By default, the bundled model of the game.
        index: Which game of the records, from 1.
        rating: Show how likely each move is for a player of this rating.
        plies: FIRST-LAST: show only this run of moves, and its credit as a whole.
    """
    run = plies and re.fullmatch(r"\s*([0-9]{1,6})\s*[-–]\s*([0-9]{1,6})\s*", plies)
    if plies is not None and not run:
        raise KibitzError(f"--plies {plies}: give a range such as 21-26.")
    reviewed = kibitz.review(records, model, index=index, rating=rating)
    document, moves, total = reviewed.as_dict(), reviewed.moves, ""
    if run:
        first, last = map(int, run.groups())
        credit, moves = reviewed.credit(first, last), moves[first - 1 : last]
        document = {"moves": document["moves"][first - 1 : last], "credit": credit}
        total = f"\n\nPlies {first} to {last} earn {moves[0].colour} {100 * credit:+.1f} points."
    if json:
        terminal.show_json(document)
    else:
        terminal.show(views.review(reviewed.record, moves) + total)


def curves(
    *models: Annotated[Path, Parameter(required=True)],
    output: Annotated[Path, OUTPUT],
    by: Literal["samples", "epochs"] = "samples",
) -> None:
    """Draw the training curves of one or more models together.

    Example: kibitz curves resnet.kibitz default.kibitz -o curves.png

    Args:
        models: .kibitz files.
        output: A picture (.png, .svg, .pdf) or a table (.csv).
        by: The horizontal axis.
    """
    kibitz.write_curves(models, output, by=by)
    terminal.show(f"Wrote {output}.")
