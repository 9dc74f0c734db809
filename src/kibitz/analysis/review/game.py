"""Reviewing one game: what each move did to its player's expected score, and why.

An *expected score* runs from 0 for a certain loss to 1 for a certain win, and a draw counts a half.
A move's *credit* is the change in its player's expected score across the move.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kibitz.analysis.explaining.reasons import reason_for
from kibitz.analysis.judging.judge import Judge, at_the_end
from kibitz.analysis.judging.panel import Panel, panel_of
from kibitz.analysis.judging.verdicts import verdicts
from kibitz.analysis.openings.naming import opening_of
from kibitz.analysis.openings.opening import Opening
from kibitz.analysis.openings.stones import opening_stones
from kibitz.analysis.people import MovePredictor
from kibitz.analysis.review.move import ReviewedMove, explained, praised, reviewed_move
from kibitz.analysis.review.open_rules import readings_of, warn_of_unnamed_rules
from kibitz.analysis.review.summary import SideSummary, side_summary
from kibitz.analysis.review.timing import MoveTime, move_times
from kibitz.analysis.values import as_values
from kibitz.data.columns import plain_name
from kibitz.data.filters import Filters
from kibitz.data.games import read
from kibitz.errors import KibitzError
from kibitz.files import StrPath
from kibitz.games import GAMES, forced_outcome, opponent
from kibitz.model.model import Model, ModelLike, as_model, load_bundled
from kibitz.progress import Monitor, OnProgress, portion
from kibitz.protocols.players import PlayerLike
from kibitz.records.record import COLOURS, Record, boards_of, start_board
from kibitz.records.sources import Paths
from kibitz.words import counted

#: An expected score this far from a half is a clear advantage.
_CLEAR_LEAD = 0.2
_MAX_TURNING_POINTS = 3
#: A move is praised only if it is less likely than this to be played.
_MAX_PRAISED_PROBABILITY = 0.25


@dataclass(frozen=True)
class Review:
    """A game with a verdict on each move, as `review` returns it."""

    #: The game that was reviewed.
    record: Record
    #: The verdict on each move, in order.
    moves: list[ReviewedMove]
    #: The colour of the player for whom the game was reviewed, or None if it was for both.
    colour: str | None = None
    #: The opening's name and the move that left the book, or None if neither is known.
    opening: Opening | None = None

    @property
    def sides(self) -> dict[str, SideSummary]:
        """Return each side's accuracy and other figures by colour, the first player's first."""
        first, times = GAMES[self.record.game].first, self.times
        return {each: side_summary(self.moves, times, each) for each in (first, opponent(first))}

    @property
    def times(self) -> list[MoveTime]:
        """Return how long each move took, or an empty list if the record does not say."""
        return move_times(self.record)

    def credit(self, first: int, last: int) -> float:
        """Return the change in expected score across a run of moves, for the side that began it.

        Args:
            first: The run's first ply, counted from 1.
            last: The run's last ply, which is included.

        Raises:
            KibitzError: The plies are not in order, or not within the game.
        """
        if not 1 <= first <= last <= len(self.moves):
            raise KibitzError(f"Plies {first} to {last} are not within 1 to {len(self.moves)}.")
        run = self.moves[first - 1 : last]
        return sum(each.credit if each.colour == run[0].colour else -each.credit for each in run)

    @property
    def lessons(self) -> list[ReviewedMove]:
        """Return the inaccuracies, mistakes and blunders, the most worth studying first.

        They are ranked by the score lost, times the chance of finding the better move. A review
        for one player has only that player's moves here.
        """
        found = (each for each in self.moves if each.label and self.colour in (None, each.colour))
        return sorted(found, key=lambda each: each.credit * (each.best_probability or 1e-9))

    @property
    def turning_points(self) -> list[ReviewedMove]:
        """Return the costliest moves that gave away an advantage or an even game, in order."""

        def standing(score: float) -> int:
            return (score > 0.5 + _CLEAR_LEAD) - (score < 0.5 - _CLEAR_LEAD)

        turns = [
            each
            for each in self.moves
            if each.is_mistake and standing(each.score + each.credit) < standing(each.score)
        ]
        costliest = sorted(turns, key=lambda each: each.credit)[:_MAX_TURNING_POINTS]
        return sorted(costliest, key=lambda each: each.ply)

    def as_dict(self) -> dict[str, Any]:
        """Return the review as `kibitz review --json` prints it, without the record."""
        return {
            "colour": self.colour,
            "opening": as_values(self.opening),
            "sides": as_values(self.sides),
            "moves": as_values(self.moves),
            "times": as_values(self.times),
            "lessons": [each.ply for each in self.lessons],
            "turning_points": [each.ply for each in self.turning_points],
        }


def review(
    game: Record | Paths,
    model: ModelLike | None = None,
    *,
    index: int = 1,
    player: str | Sequence[str] | None = None,
    rating: int | str | None = None,
    judge: PlayerLike | None = None,
    movetime: float | None = None,
    syzygy: StrPath | None = None,
    on_move: Callable[[ReviewedMove], None] | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Review:
    """Judge each move of a game, explain the mistakes, and show the better moves.

    Args:
        game: A `Record`, or files, folders or accounts that hold the game.
        model: The model that predicts people's moves. By default it is the game's bundled one.
        index: Which game of the files to review, counted from 1.
        player: The name, or several spellings of it, of the player from whose side to review the
            game. `index` then counts only that player's games.
        rating: The rating or shogi rank that the probabilities describe. By default each side has
            its rating from the record.
        judge: The model or engine that scores positions, such as "cmd:stockfish". By default it is
            `model` if that is an evaluator, and otherwise the game's bundled evaluator.
        movetime: The seconds for the first search of each position. Suspected mistakes are searched
            again. Without it, an evaluator searches a fixed number of positions.
        syzygy: A folder of Syzygy chess endgame tables. By default it is the folder in the
            environment variable KIBITZ_SYZYGY.
        on_move: A function that is called with each move once all are judged, the last move first.
        on_progress: A function that is called with the share of the work that is done.

    Returns:
        The record, with its opening, a verdict on each move and a summary of each side's play.

    Raises:
        KibitzError: The files have no such game or it has no moves, `player` did not play in it,
            the model or the judge does not suit the game, or the judge fails.
    """
    names = [player] if isinstance(player, str) else list(player or ())
    record = game if isinstance(game, Record) else nth_game(game, index, Filters(player=names))
    colours = colours_of(names, record)
    if names and not colours:
        raise KibitzError(f"{names[0]} did not play in this game.")
    model = load_bundled(record.game) if model is None else as_model(model)
    reviewed = review_record(
        record,
        model,
        Monitor(on_progress),
        rating=rating,
        judge=judge,
        movetime=movetime,
        syzygy=syzygy,
    )
    if on_move:
        for move in reversed(reviewed.moves):
            on_move(move)
    return replace(reviewed, colour=colours[0] if len(colours) == 1 else None)


def colours_of(names: Sequence[str], record: Record) -> list[str]:
    """Return the colours that were played by anyone who has one of these `names`."""
    wanted = set(map(plain_name, names))
    return [colour for colour, name in record.players.items() if plain_name(name) in wanted]


def review_record(
    record: Record,
    model: Model,
    monitor: Monitor,
    *,
    rating: int | str | None = None,
    judge: PlayerLike | None = None,
    movetime: float | None = None,
    syzygy: StrPath | None = None,
) -> Review:
    """Do the work of `review` on a record and a model that are already loaded."""
    model.require_game(record.game, "review")
    predictor = MovePredictor.of(model, rating)
    warn_of_unnamed_rules([record])
    empty = start_board(record)
    with panel_of(judge, model, empty, movetime, syzygy=syzygy, stop=monitor.stop) as panel:
        return judged(record, predictor, panel, monitor.advance)


def judged(
    record: Record,
    predictor: MovePredictor,
    panel: Panel,
    on_progress: OnProgress,
    colour: str | None = None,
) -> Review:
    """Review a game with an open panel.

    Giving a `colour` saves time, for a report on many games: the other side's moves then get only
    a brief search, and no label, reason or probability, and no move is praised.

    If the record names no rules, each move gets its mildest verdict under the rule sets that fit.
    """
    readings, moves = readings_of(record), list[ReviewedMove]()
    for done, reading in enumerate(readings):
        advance = portion(on_progress, done / len(readings), (done + 1) / len(readings))
        found = _judged(reading, predictor, panel, advance, colour)
        moves = [min(pair, key=_severity) for pair in zip(moves or found, found, strict=True)]
        if not any(each.label for each in moves):
            break
    on_progress(1)
    return Review(record, moves, colour, opening_of(record))


def _severity(move: ReviewedMove) -> int:
    return [None, "inaccuracy", "mistake", "blunder"].index(move.label)


def _judged(
    record: Record,
    predictor: MovePredictor,
    panel: Panel,
    on_progress: OnProgress,
    only: str | None,
) -> list[ReviewedMove]:
    """Review a game's moves under the rules that its record has."""
    positions, stones = boards_of(record), opening_stones(record)
    boards, end = positions[:-1], positions[-1]
    outcome = end.outcome()
    is_over = outcome and (outcome.winner == record.winner or forced_outcome(end))
    last = at_the_end(outcome.winner, end) if outcome and is_over else None
    found = verdicts(panel, positions, last, on_progress, stones, only)
    plies = [ply for ply, board in enumerate(boards) if only in (None, board.turn)]
    likely = dict(zip(plies, predictor.likely(record, (boards[x] for x in plies)), strict=True))
    whose = {colour: predictor.name(record, colour) for colour in COLOURS}

    def reviewed(judge: Judge, ply: int) -> ReviewedMove:
        board, verdict, chances = boards[ply], found[ply], likely.get(ply, {})
        move = reviewed_move(board, verdict, chances, whose[board.turn] if chances else None)
        if ply in stones:
            return replace(move, is_opening_stone=True, placed_by=stones[ply])
        if ply not in likely:
            return replace(move, label=None)
        if verdict.label:
            return explained(move, board, reason_for(judge, board, verdict))
        is_rare = (
            move.best == move.move
            and move.probability is not None
            and move.probability < _MAX_PRAISED_PROBABILITY
        )
        may_praise = is_rare and panel.searches and not only
        return praised(move, board, verdict, judge) if may_praise else move

    return list(panel.map(reviewed, range(len(boards))))


def nth_game(records: Paths, index: int, filters: Filters | None = None) -> Record:
    """Return the game to review, counted from 1. A game that has no moves is an error."""
    if index < 1:
        raise KibitzError("--index counts from 1.")
    for count, record in enumerate(read(records, filters=filters), 1):
        if count == index and record.moves:
            return record
        if count > index and record.moves:
            raise KibitzError(
                f"Game {index} has no moves. Add --index {count} to review the next that has some."
            )
    if count >= index:
        raise KibitzError(f"Game {index} has no moves, and no later game has any.")
    raise KibitzError(f"--index {index}: these records hold {counted(count, 'game')}.")
