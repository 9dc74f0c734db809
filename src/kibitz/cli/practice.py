"""The `puzzles` command."""

import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

import kibitz
from kibitz.cli import terminal
from kibitz.cli.options import OUTPUT, FilterFlags, Json, Language, Records, locale_language
from kibitz.cli.saving import saving_shown_result
from kibitz.data.filters import Filters
from kibitz.language import Voice, phrase
from kibitz.records.online import account_names
from kibitz.records.sources import expand

_SOURCES = Parameter(
    required=False,
    help="The games to search: files, folders, archives, patterns, or accounts such as "
    "lichess:NAME. To search the games that are built into kibitz, give only --game.",
)


def puzzles(
    *records: Annotated[Records, _SOURCES],
    theme: Annotated[tuple[str, ...], Parameter(show_default=False)] = (),
    rating: str | None = None,
    difficulty: Literal["easy", "medium", "hard"] | None = None,
    count: int = 12,
    games: int | None = None,
    mistakes: Annotated[bool, Parameter(show_default=False)] = False,
    seed: int | None = None,
    output: Annotated[Path | None, OUTPUT] = None,
    json: Json = False,
    language: Language = None,
    filters: FilterFlags = None,
) -> None:
    """Find puzzles in games: chess tactics, shogi mates, and gomoku wins by fours or threes.

    Example: kibitz puzzles games.pgn --theme fork --rating 1500 -o worksheet.html

    Args:
        theme: The kind of puzzle, such as fork, "mate in 3" or "win by fours", or any theme that a
            review gives to a mistake. Repeat the option for several.
        rating: Choose puzzles that suit a player of this rating or shogi rank.
        difficulty: How hard the puzzles should be for a player of --rating.
        count: How many puzzles to find.
        games: The maximum number of games to search. By default 2,000, or with --mistakes the
            latest 20.
        mistakes: Make exercises from the mistakes of --player, or of an account's owner.
        seed: The same seed gives the same puzzles. By default, each run finds new ones.
        output: Save an .html worksheet to print, or the puzzles as .pgn, .kif or .sgf.
    """
    from kibitz.cli import practice_views
    from kibitz.reports.pages import open_review

    chosen, voice, paths = (
        filters or Filters(),
        Voice(language or locale_language()),
        expand(records) if records else [],
    )
    if mistakes:
        chosen = replace(chosen, player=chosen.player or account_names(records))
    with open_review(output, paths) if output else nullcontext() as opened:
        detail = voice.said(phrase("Ctrl-C keeps the puzzles found so far"))
        with terminal.progress_bar() as update:
            found = kibitz.puzzles(
                paths,
                theme=theme,
                rating=rating,
                difficulty=difficulty,
                count=count,
                games=games,
                mistakes=mistakes,
                filters=chosen,
                seed=seed,
                on_progress=lambda done: update(min(done, 0.999), detail),
            )
        if json:
            terminal.show_json(voice.said(found).as_dict())
        else:
            terminal.show(voice.said(practice_views.puzzles(found, count)))
        if opened:
            with saving_shown_result(opened, found.interrupted):
                kibitz.write_puzzles(found, opened, language=voice.language)
    if found.interrupted:
        sys.exit(terminal.INTERRUPTED)
