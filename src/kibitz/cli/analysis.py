"""Commands that look back: at a game, or at training runs."""

import logging
import re
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

import kibitz
from kibitz.cli import review_views, terminal
from kibitz.cli.options import OUTPUT, Json, Records
from kibitz.data.filters import Filters
from kibitz.errors import KibitzError
from kibitz.files import Output
from kibitz.protocols.players import files_of
from kibitz.records.report import Report
from kibitz.records.sources import expand
from kibitz.records.writing import writer_for

log = logging.getLogger(__name__)


def review(
    *records: Records,
    model: str | None = None,
    game: str | None = None,
    index: int | None = None,
    rating: str | None = None,
    judge: str | None = None,
    movetime: float | None = None,
    plies: str | None = None,
    player: list[str] | None = None,
    games: int = 100,
    output: Annotated[Path | None, OUTPUT] = None,
    json: Json = False,
) -> None:
    """Find a game's mistakes, and how findable the better moves were.

    With --player, review all of that player's games together.

    Example: kibitz review games.pgn --index 3 --rating 1500 -o review.html

    Args:
        model: Says how likely moves are. By default, the bundled one.
        game: Only games of chess, shogi or gomoku. An SGF labelled as Go is then read as gomoku.
        index: Which game of the records, from 1. By default, the first.
        rating: How likely each move is for a player of this rating or shogi rank. By default, the
            record's.
        judge: Any player, such as cmd:stockfish. By default the bundled evaluator, GAME-nnue.
        movetime: Seconds for each position. By default 0.25, or with --player 0.05.
        plies: FIRST-LAST: show only this run of moves, and its credit as a whole.
        player: Their mistakes by phase and opening, and a rating. Repeat it for other spellings.
        games: With --player: at most so many of their games, from the first.
        output: An annotated .pgn, .kif or .sgf, or an .html page. With --player, their puzzles.
    """
    run = plies and re.fullmatch(r"\s*([0-9]{1,6})\s*[-–]\s*([0-9]{1,6})\s*", plies)
    if plies is not None and not run:
        raise KibitzError(f"--plies {plies}: give a range such as 21-26.")
    judging: dict[str, Any] = {
        "model": model, "rating": rating, "judge": judge, "movetime": movetime,
    }  # fmt: skip
    if player and (plies or index):
        raise KibitzError("--player reviews many games, so it takes no --index or --plies.")
    with _opened(output, records, model, judge) as opened:
        if player:
            return _coach(records, game, player, games, judging, opened, json)
        reviewed = _reviewed(records, game, 1 if index is None else index, judging, opened)
    document, text = reviewed.as_dict(), review_views.moves(reviewed.record, reviewed.moves)
    if run:
        first, last = map(int, run.groups())
        credit, moves = reviewed.credit(first, last), reviewed.moves[first - 1 : last]
        document = {"moves": document["moves"][first - 1 : last], "credit": credit}
        text = review_views.moves(reviewed.record, moves)
        text += f"\n\nPlies {first} to {last} earn {moves[0].colour} {100 * credit:+.1f} points."
    else:
        text += review_views.lessons(reviewed)
    return terminal.show_json(document) if json else terminal.show(text)


def _opened(
    output: Path | None, records: Sequence[str], *players: str | None
) -> AbstractContextManager[Output | None]:
    from kibitz.web.pages import open_review

    if not output:
        return nullcontext()
    reads = [*expand(records), *(path for each in players for path in files_of(each))]
    return open_review(output, reads)


def _reviewed(
    records: Sequence[str], game: str | None, index: int, judging: dict[str, Any],
    output: Output | None,
) -> "kibitz.Review":  # fmt: skip
    from kibitz.analysis.review import nth_game
    from kibitz.web.pages import is_page

    record = nth_game(records, index, game)
    if output and not is_page(output.path):
        writer_for(None, output, record.game)
    with terminal.progress_bar() as update:

        def show(move: "kibitz.ReviewedMove") -> None:
            done = min(1 - (move.ply - 1) / len(record.moves), 0.999)
            update(done, f"ply {move.ply}: {move.notation} {move.label or ''}")

        reviewed = kibitz.review(record, on_move=show, **judging)
    if output:
        kibitz.write_review(reviewed, output)
    return reviewed


def _coach(
    records: Sequence[str], game: str | None, player: list[str], games: int,
    judging: dict[str, Any], output: Output | None, json: bool,
) -> None:  # fmt: skip
    from kibitz.web.pages import is_page

    if output:
        if is_page(output.path):
            raise KibitzError("With --player, -o writes puzzles. Name a .pgn, .kif or .sgf file.")
        if "-" not in records:
            filters = Filters(player=player, game=game)
            first = next(kibitz.read(records, filters=filters, report=Report()))
            writer_for(None, output, first.game)
    with terminal.progress_bar() as update:
        made = kibitz.coach(
            records, player, game=game, games=games, **judging,
            on_progress=lambda done: update(min(done, 0.999), "Ctrl-C shows the games so far"),
        )  # fmt: skip
    terminal.show_json(made.as_dict()) if json else terminal.show(review_views.coaching(made))
    if output and made.puzzles:
        output.is_finished = not made.interrupted
        kibitz.write(made.puzzles, output)
    elif output:
        log.warning(f"There are no misses to make puzzles of, so {output} is not written.")
    if made.interrupted:
        sys.exit(terminal.INTERRUPTED)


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
