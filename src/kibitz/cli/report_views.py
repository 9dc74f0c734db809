"""Showing a player's report as text: the advice first, and then the figures behind it."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from kibitz.cli.player_views import games_counted, games_left_out, introduction
from kibitz.cli.review_views import COMMA, indented, lines, paragraphs, share
from kibitz.cli.terminal import aligned
from kibitz.games import GAMES
from kibitz.language import Phrase, Voice, joined, phrase, phrase_in, plural

if TYPE_CHECKING:
    from kibitz import Coaching
    from kibitz.analysis.coaching.digests import Example
    from kibitz.analysis.coaching.priorities import Priority
    from kibitz.analysis.coaching.tallies import GameResults, MoveTally

_MAX_EXAMPLES = 4
_MAX_ROWS = 10
_INDENT = 3


def coaching(made: "Coaching", voice: Voice) -> Phrase:
    """Return the whole report."""
    game = made.reviews[0].record.game
    partial = phrase("Partial: the review was stopped before the last game.")
    habits = (_priority(game, number, each) for number, each in enumerate(made.priorities, 1))
    strengths = (
        indented(_INDENT, phrase("{title}. {finding}", title=each.title, finding=each.finding))
        for each in made.strengths
    )
    recurring = (_example(game, each) for each in made.recurring[:_MAX_EXAMPLES])
    return paragraphs(
        lines(joined(introduction(made)), partial if made.interrupted else ""),
        *made.summary,
        _section(phrase("What to work on"), paragraphs(*habits)),
        _section(phrase("What you do well"), lines(*strengths)),
        _section(phrase("Mistakes that you have made more than once"), lines(*recurring)),
        _section(phrase("Exercises from your games"), _exercises(game, made)),
        _section(phrase("The figures"), _figures(made, voice)),
        games_left_out(game, made.left_out),
    )


def _section(title: str, text: str) -> str:
    """Return the text under a heading, or nothing if there is no text."""
    return text and lines(joined(["==", title, "=="]), text)


def _priority(game: str, number: int, priority: "Priority") -> Phrase:
    advice = []
    if practice := priority.practice:
        advice.append(phrase("What to do: {routine}", routine=practice.routine))
        if practice.command:
            advice.append(phrase("For fresh puzzles: {command}", command=practice.command))
    return lines(
        phrase("{number}. {title}.", number=number, title=priority.title),
        *(indented(_INDENT, each) for each in (priority.finding, *advice)),
        *(_example(game, each) for each in priority.examples),
    )


def _example(game: str, example: "Example") -> Phrase:
    move, numbers = example.move, joined(map(str, example.games), COMMA)
    which = plural("Game {numbers}", "Games {numbers}", len(example.games), numbers=numbers)
    # The number alone would not let the reader find the game in their own records.
    against = example.opponent and phrase("against {opponent}", opponent=example.opponent)
    if len(example.games) == 1 and (details := [*filter(None, (against, example.date))]):
        which = phrase("{name} ({detail})", name=which, detail=joined(details, COMMA))
    fall = phrase(
        "{game}: {move} took your chances from {before} to {after}.",
        game=which,
        move=move.numbered_move(game),
        before=share(move.score),
        after=share(max(move.score + move.credit, 0)),
    )
    better = phrase("Better: {line}", line=move.numbered_line(game))
    return lines(
        indented(_INDENT, joined(["-", fall])),
        *(indented(_INDENT + 2, each) for each in (move.reason, better) if each),
    )


def _exercises(game: str, made: "Coaching") -> str:
    """Say how to get the exercises. Show the first few too, unless habits have given examples."""
    from kibitz.analysis.coaching.digests import example_in

    if not made.exercises:
        return ""
    said = [
        plural(
            "Your mistakes make {count} exercise.",
            "Your mistakes make {count} exercises.",
            len(made.exercises),
        ),
        phrase("The page that -o report.html saves shows the first of them on boards."),
    ]
    if made.misses:
        said.append(
            plural(
                "{count} has only one solution, and -o puzzles.{format} saves it as a puzzle.",
                "{count} have only one solution, and -o puzzles.{format} saves those as puzzles.",
                len(made.misses),
                format=GAMES[game].format,
            )
        )
    command = f"kibitz puzzles RECORDS --player {shlex.quote(made.player)} --mistakes -o sheet.html"
    examples = [] if made.priorities else [*filter(None, map(example_in, made.exercises))]
    return lines(
        joined(said),
        phrase("For a printed worksheet: {command}", command=command),
        *(_example(game, each) for each in examples[:_MAX_EXAMPLES]),
    )


def _figures(made: "Coaching", voice: Voice) -> Phrase:
    tables = {
        phrase_in("column", "Opening"): made.openings,
        phrase_in("column", "Theme"): made.themes[:_MAX_ROWS],
        phrase_in("column", "Phase"): made.phases,
        phrase_in("column", "When"): made.standings,
        phrase_in("column", "Time left"): made.clocks,
        phrase_in("column", "Period"): made.trend,
    }
    winning, losing = phrase_in("standing", "winning"), phrase_in("standing", "losing")
    return paragraphs(
        phrase("A mistake is a move that lowers your chances by 10 percentage points or more."),
        *(
            _table(heading, rows, voice, has_moves=rows[0].moves != made.overall.moves)
            for heading, rows in tables.items()
            if rows
        ),
        lines(_results(winning, made.converting), _results(losing, made.saving)),
    )


def _table(heading: str, tallies: Sequence["MoveTally"], voice: Voice, has_moves: bool) -> str:
    """Return tallies as a table. Groups of whole games show their results in place of moves."""
    columns: dict[str, list[str]] = {heading: [each.name for each in tallies]}
    if results := [each.results for each in tallies if each.results]:
        columns[phrase_in("column", "Games")] = [str(each.games) for each in tallies]
        scores = [f"{each.won}-{each.drawn}-{each.lost}" for each in results]
        columns[phrase("Won-drawn-lost")] = scores
    elif has_moves:
        columns[phrase_in("column", "Moves")] = [str(each.moves) for each in tallies]
    columns[phrase_in("column", "Mistakes")] = [str(each.mistakes) for each in tallies]
    if tallies[0].expected is not None:
        columns[phrase_in("column", "Peers")] = [f"{each.expected:.1f}" for each in tallies]
    rows = [list(columns), *map(list, zip(*columns.values(), strict=True))]
    return aligned(voice.said(rows), right=range(1, len(columns)))


def _results(standing: str, found: "GameResults") -> str:
    said = phrase(
        "Of {games} in which you were {standing}, you won {won}, drew {drawn} and lost {lost}.",
        games=games_counted(found.games),
        standing=standing,
        won=found.won,
        drawn=found.drawn,
        lost=found.lost,
    )
    return said if found.games else ""
