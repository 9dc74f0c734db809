"""The commands that look back at games or at training runs: `review`, `scout` and `curves`."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

import kibitz
from kibitz.cli import report_views, scouting_views, terminal
from kibitz.cli.options import OUTPUT, FilterFlags, Json, Language, Records, locale_language
from kibitz.cli.saving import saving_shown_result
from kibitz.data.filters import Filters
from kibitz.errors import KibitzError
from kibitz.files import Output
from kibitz.language import Voice, phrase
from kibitz.protocols.players import files_of
from kibitz.records.online import account_names
from kibitz.records.report import Report
from kibitz.records.sources import STDIN, expand
from kibitz.records.writing import writer_for


def review(
    *records: Records,
    model: str | None = None,
    index: int | None = None,
    rating: str | None = None,
    judge: str | None = None,
    movetime: float | None = None,
    syzygy: str | None = None,
    plies: str | None = None,
    games: int = 100,
    output: Annotated[Path | None, OUTPUT] = None,
    json: Json = False,
    language: Language = None,
    filters: FilterFlags = None,
) -> None:
    """Find a game's mistakes, explain them, and show the better moves.

    With --player, or an account such as lichess:NAME, the command reports on many of that player's
    games. Add --index to review just one of them, from that player's side.

    Example: kibitz review games.pgn --index 3 --rating 1500 -o review.html

    Args:
        model: The model that predicts people's moves. By default, the bundled model for the game.
        index: Which game of the records to review, counted from 1 in the records' own order. With
            --player, only that player's games count. By default, the first.
        rating: Show how likely each move is for a player of this rating or shogi rank. By default,
            each side has its rating from the record.
        judge: The model or engine that scores positions, such as cmd:stockfish. By default, the
            bundled evaluator for the game.
        movetime: The seconds for the first search of each position. Suspected mistakes are searched
            again. By default, an evaluator searches a fixed number of positions.
        syzygy: A folder of Syzygy endgame tables, which then score the chess endings that they
            hold. By default, the folder in the environment variable KIBITZ_SYZYGY.
        plies: Show only this range of plies, such as 21-26, with the expected score that each move
            and the whole range gained or lost.
        games: How many of the player's latest games to review, with --player.
        output: Save an .html page, or the annotated game as .pgn, .kif or .sgf. In a report on a
            player, those three formats hold puzzles made from the player's mistakes.
    """
    from kibitz.cli import game_views

    run = plies and re.fullmatch(r"\s*([0-9]{1,6})\s*[-–]\s*([0-9]{1,6})\s*", plies)
    if plies is not None and not run:
        raise KibitzError(f"--plies {plies}: give a range such as 21-26.")
    judging: dict[str, Any] = {
        "model": model,
        "rating": rating,
        "judge": judge,
        "movetime": movetime,
        "syzygy": syzygy,
    }
    voice = Voice(language or locale_language())
    chosen, is_one_game = filters or Filters(), plies is not None or index is not None
    player, paths = chosen.player or account_names(records), expand(records)
    if player and not is_one_game:
        with _opened(output, paths, replace(chosen, player=player), model, judge) as opened:
            with _progress(voice.said(phrase("Ctrl-C shows the games so far"))) as on_progress:
                made = kibitz.coach(
                    paths, player, games=games, filters=chosen, on_progress=on_progress, **judging
                )
            _show(made, report_views.coaching(made, voice), json, voice)
            if opened:
                _write(made, opened, voice)
        return sys.exit(terminal.INTERRUPTED) if made.interrupted else None
    with _opened(output, paths, None, model, judge) as opened:
        index = 1 if index is None else index
        reviewed = _reviewed(paths, chosen, index, player, judging, opened, voice)
        if opened:
            kibitz.write_review(reviewed, opened, language=voice.language)
            terminal.confirm_saved(opened.path)
    if not run:
        return _show(reviewed, game_views.whole(reviewed, voice), json, voice)
    first, last = map(int, run.groups())
    if not json:
        return terminal.show(voice.said(game_views.run(reviewed, first, last, voice)))
    moves = voice.said(reviewed.as_dict()["moves"][first - 1 : last])
    return terminal.show_json({"moves": moves, "credit": reviewed.credit(first, last)})


def scout(
    *records: Records,
    model: str | None = None,
    rating: str | None = None,
    games: int = 1000,
    output: Annotated[Path | None, OUTPUT] = None,
    json: Json = False,
    language: Language = None,
    filters: FilterFlags = None,
) -> None:
    """Prepare for an opponent: their openings, where they go wrong, and traps to set.

    Name the opponent with --player, or give their account, such as lichess:NAME, as RECORDS.

    Example: kibitz scout games.pgn --player "Their Name" -o report.html

    Args:
        model: The model that predicts the opponent's moves in positions that their games never
            reached. By default, the bundled model for the game.
        rating: The opponent's rating or shogi rank. By default, the one in their latest game.
        games: How many of the opponent's latest games to read.
        output: Save an .html page, or the traps with their variations as .pgn, .kif or .sgf.
    """
    chosen, voice = filters or Filters(), Voice(language or locale_language())
    chosen, paths = replace(chosen, player=chosen.player or account_names(records)), expand(records)
    with _opened(output, paths, chosen, model) as opened:
        with _progress(voice.said(phrase("looking for traps"))) as on_progress:
            made = kibitz.scout(
                paths,
                model=model,
                games=games,
                filters=chosen,
                rating=rating,
                on_progress=on_progress,
            )
        _show(made, scouting_views.scouting(made, voice), json, voice)
        if opened:
            _write(made, opened, voice)
    if made.interrupted:
        sys.exit(terminal.INTERRUPTED)


def _show(
    made: "kibitz.Review | kibitz.Coaching | kibitz.Scouting", text: str, json: bool, voice: Voice
) -> None:
    if json:
        terminal.show_json(kibitz.translated(made, voice.language).as_dict())
    else:
        terminal.show(voice.said(text))


@contextmanager
def _progress(detail: str) -> Iterator[Callable[[float], None]]:
    """Show a progress bar, and yield the function that moves it. The bar vanishes at the end."""
    with terminal.progress_bar() as update:
        yield lambda done: update(min(done, 0.999), detail)


@contextmanager
def _opened(
    output: Path | None, paths: list[Path], filters: Filters | None, *players: str | None
) -> Iterator[Output | None]:
    """Claim the output before any work is done, so that a wrong name is refused at once.

    If `filters` are given, the output's format must be able to hold the first game that they
    choose.
    """
    from kibitz.reports.pages import is_page, open_review

    if not output:
        yield None
        return
    reads = [*paths, *(path for each in players for path in files_of(each))]
    with open_review(output, reads) as opened:
        if filters and not is_page(output) and STDIN not in paths:
            first = next(kibitz.read(paths, filters=filters, report=Report()))
            writer_for(None, opened, first.game)
        yield opened


def _write(made: "kibitz.Coaching | kibitz.Scouting", output: Output, voice: Voice) -> None:
    with saving_shown_result(output, made.interrupted):
        kibitz.write_review(made, output, language=voice.language)


def _reviewed(
    paths: list[Path],
    filters: Filters,
    index: int,
    names: Sequence[str],
    judging: dict[str, Any],
    output: Output | None,
    voice: Voice,
) -> "kibitz.Review":
    """Review one game, from the side of the player with one of the `names` if they played in it."""
    from kibitz.analysis.review.game import colours_of, nth_game
    from kibitz.reports.pages import is_page

    record = nth_game(paths, index, filters)
    if output and not is_page(output.path):
        writer_for(None, output, record.game)
    # Files that are given beside an account can hold other people's games.
    player = names if colours_of(names, record) else None
    with _progress(voice.said(phrase("judging"))) as on_progress:
        return kibitz.review(record, player=player, on_progress=on_progress, **judging)


def curves(
    *models: Annotated[str, Parameter(required=True)],
    output: Annotated[Path, OUTPUT],
    by: Literal["samples", "epochs"] = "samples",
) -> None:
    """Draw how the loss and accuracy of one or more models changed during training.

    Example: kibitz curves resnet.kibitz default.kibitz -o curves.png

    Args:
        models: The .kibitz files whose training to draw.
        output: The picture (.png, .svg, .pdf) or table (.csv) to write.
        by: What the horizontal axis counts: positions trained on, or passes through the games.
    """
    kibitz.write_curves(models, output, by=by)
    terminal.show(f"Wrote {output}.")
