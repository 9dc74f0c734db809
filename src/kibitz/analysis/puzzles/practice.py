"""`kibitz.puzzles`, which mines fresh puzzles or collects a player's own exercises."""

import random
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import chain

from kibitz.analysis.coaching.report import coach
from kibitz.analysis.puzzles.mining import Puzzles, mine, wanted_for
from kibitz.analysis.puzzles.sources import built_in_games, read_games
from kibitz.analysis.puzzles.themes import topics_from
from kibitz.data.filters import Filters
from kibitz.errors import KibitzError
from kibitz.model.model import load_bundled
from kibitz.progress import Monitor
from kibitz.records.sources import Paths

#: This many diagrams fill two pages of a worksheet.
DEFAULT_COUNT = 12
_DEFAULT_GAMES_TO_MINE = 2000
_DEFAULT_GAMES_TO_REVIEW = 20


def puzzles(
    records: Paths | None = None,
    *,
    game: str | None = None,
    theme: str | Sequence[str] = (),
    rating: int | str | None = None,
    difficulty: str | None = None,
    count: int = DEFAULT_COUNT,
    games: int | None = None,
    mistakes: bool = False,
    filters: Filters | None = None,
    seed: int | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Puzzles:
    """Find puzzles in games: tactics in chess, mates in shogi, and forced wins in gomoku.

    Args:
        records: Files, folders or accounts. By default, the games that are built into kibitz.
        game: "chess", "shogi" or "gomoku". By default, that of the first record.
        theme: One or more kinds of puzzle, such as "fork", "mate in 3" or "win by fours", or any
            theme that a review gives to a mistake.
        rating: The solver's rating or shogi rank. The puzzles are chosen to suit it.
        difficulty: "easy", "medium" or "hard", for a player of that rating.
        count: How many puzzles to find.
        games: The maximum number of games to search. By default 2,000, or with `mistakes` the
            latest 20.
        mistakes: Review the games of the player in `filters`, and make exercises from their own
            mistakes.
        filters: The games and moves to use. By default, all are used.
        seed: The same seed gives the same puzzles. By default each call finds new ones.
        on_progress: A function that is called with the share of the work that is done.

    Returns:
        The puzzles, which may be fewer than `count`, or none. After Ctrl-C the result has those
        that were found, and is `interrupted`.

    Raises:
        KibitzError: There are no such games, or a theme, the rating or the difficulty is unknown.
    """
    if count < 1 or (games is not None and games < 1):
        raise KibitzError("--count and --games must be at least 1.")
    filters = replace(filters or Filters(), game=game) if game else filters or Filters()
    if mistakes:
        if not records:
            raise KibitzError("--mistakes needs the player's games.")
        if difficulty:
            raise KibitzError("--difficulty is for mined puzzles, so --mistakes does not take it.")
        max_games = games or _DEFAULT_GAMES_TO_REVIEW
        report = coach(
            records, games=max_games, filters=filters, rating=rating, on_progress=on_progress
        )
        name = report.reviews[0].record.game
        topics = topics_from(name, theme)
        own = (x for x in report.exercises if not topics or any(each.covers(x) for each in topics))
        return Puzzles(name, list(own)[:count], report.games, report.interrupted)
    if not (records or filters.game):
        raise KibitzError("Give some records to search, or --game to search the built-in games.")
    seed = random.randrange(2**32) if seed is None else seed
    chooser = random.Random(seed)
    source = read_games(records, filters, chooser) if records else built_in_games(filters, chooser)
    with closing(source):
        first = next(source)
        return mine(
            chain([first], source),
            wanted_for(load_bundled(first.record.game), theme, rating, difficulty),
            Monitor(on_progress),
            count=count,
            max_games=games or _DEFAULT_GAMES_TO_MINE,
            seed=seed,
        )
