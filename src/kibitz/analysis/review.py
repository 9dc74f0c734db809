"""Credit assignment: what each move of a game did to its player's expected score."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from itertools import accumulate
from typing import Any

from kibitz._core import Board
from kibitz.analysis import people
from kibitz.analysis.critic import Critic, Opinion, at_the_end, critic_of
from kibitz.data.filters import Filters
from kibitz.data.games import read
from kibitz.errors import KibitzError
from kibitz.games import GAMES, forced_outcome
from kibitz.inputs.ratings import Rating
from kibitz.model.model import Model, ModelLike, as_model
from kibitz.protocols.players import PlayerLike
from kibitz.records.record import COLOURS, Record
from kibitz.records.sources import Paths
from kibitz.words import counted

#: The least expected score that a move with each label loses.
LABELS = {"blunder": 0.20, "mistake": 0.10, "inaccuracy": 0.05}
_USUAL_MOVETIME, _LINE_PLIES = 0.25, 6
#: An expected score this far from a half is a clear lead.
_CLEAR_LEAD, _TURNING_POINTS = 0.2, 3


@dataclass(frozen=True)
class ReviewedMove:
    #: From 1.
    ply: int
    colour: str
    #: As engines write it, and as people do.
    move: str
    notation: str
    #: That those in `whose` would play it. None if the model predicts only results.
    probability: float | None
    #: The judge's choice, and how likely they were to find it.
    best: str
    best_notation: str
    best_probability: float | None
    #: The judge's line, from `best` on.
    line: list[str]
    line_notation: list[str]
    #: The mover's expected score before the move, from 0 to 1, and the change across it.
    score: float
    credit: float
    #: None, "inaccuracy", "mistake" or "blunder".
    label: str | None
    #: As a score sheet numbers it, counting on from the start's FEN or SFEN.
    number: int = 0
    #: Whom the two probabilities describe, such as "players rated 1500 online".
    whose: str | None = None
    #: Plies from the move to a proven end, for the side that the score after it favours.
    mate: int | None = None


@dataclass(frozen=True)
class Review:
    record: Record
    moves: list[ReviewedMove]

    def credit(self, first: int, last: int) -> float:
        """The change across plies `first` to `last`, both included, for the player of `first`."""
        if not 1 <= first <= last <= len(self.moves):
            raise KibitzError(f"Plies {first} to {last} are not within 1 to {len(self.moves)}.")
        run = self.moves[first - 1 : last]
        return sum(each.credit if each.colour == run[0].colour else -each.credit for each in run)

    @property
    def lessons(self) -> list[ReviewedMove]:
        """The labelled moves. First are those that lost most, times how findable better was."""
        found = (each for each in self.moves if each.label and each.best != each.move)
        return sorted(found, key=lambda each: each.credit * (each.best_probability or 1e-9))

    @property
    def turning_points(self) -> list[ReviewedMove]:
        """The costliest moves that gave away a clear lead, or an even game, in order of play."""

        def standing(score: float) -> int:
            return (score > 0.5 + _CLEAR_LEAD) - (score < 0.5 - _CLEAR_LEAD)

        turns = [
            each
            for each in self.moves
            if -each.credit >= LABELS["mistake"]
            and standing(each.score + each.credit) < standing(each.score)
        ]
        costliest = sorted(turns, key=lambda each: each.credit)[:_TURNING_POINTS]
        return sorted(costliest, key=lambda each: each.ply)

    def as_dict(self) -> dict[str, Any]:
        return {
            "moves": [asdict(move) for move in self.moves],
            "lessons": [each.ply for each in self.lessons],
            "turning_points": [each.ply for each in self.turning_points],
        }


def review(
    game: Record | Paths,
    model: ModelLike | None = None,
    *,
    index: int = 1,
    rating: int | str | None = None,
    judge: PlayerLike | None = None,
    movetime: float | None = None,
    on_move: Callable[[ReviewedMove], None] | None = None,
) -> Review:
    """Credits each move of a `Record`, or of the `index`th game of some records, counted from 1.

    The `model`, by default the game's bundled one, says how likely moves are for a player of
    `rating`, or else of the record's own ratings. The `judge`, by default the game's bundled
    evaluator, gets `movetime` for each position. `on_move` receives the moves as they are judged,
    the last first.
    """
    record = game if isinstance(game, Record) else nth_game(game, index)
    model = as_model(record.game if model is None else model)
    model.require_game(record.game, "review")
    level = level_of(model, rating)
    with critic_of(judge, model, boards_of(record)[0], movetime, _USUAL_MOVETIME) as critic:
        return judged(record, model, level, critic, on_move)


def level_of(model: Model, rating: int | str | None) -> Rating | None:
    """The rating as given, with a warning if the model must take another."""
    model.rating(rating)
    return model.parsed_rating(rating)


def judged(
    record: Record,
    model: Model,
    level: Rating | None,
    critic: Critic,
    on_move: Callable[[ReviewedMove], None] | None = None,
) -> Review:
    """From the end, so that what the players went on to find is known at each move."""
    *boards, end = boards_of(record)
    wanted = dict.fromkeys(COLOURS, level) if level else people.ratings_in(record)
    ratings = {colour: model.nearest_rating(each) for colour, each in wanted.items()}
    outcome = end.outcome()
    is_over = outcome and (outcome.winner == record.winner or forced_outcome(end))
    later = at_the_end(outcome.winner, end) if outcome and is_over else critic.opinion(end)
    # The difference in ratings is that of the record's own players.
    circumstances = people.circumstances_in(replace(record, ratings={}) if level else record)
    moves = []
    for board, played in reversed(list(zip(boards, end.history, strict=True))):
        actual = later.before(played)
        later = _before(critic, board, actual)
        rating = ratings.get(board.turn)
        likely = people.probabilities(model, board, rating, circumstances[board.ply])
        whose = people.whose(model, wanted.get(board.turn)) if likely else None
        moves.append(_reviewed(board, later, actual, likely, whose))
        if on_move:
            on_move(moves[-1])
    return Review(record, moves[::-1])


def _before(critic: Critic, board: Board, actual: Opinion) -> Opinion:
    """`actual` is the move played, and what it turned out to be worth."""
    if outcome := forced_outcome(board):
        return at_the_end(outcome.winner, board)
    # A search for one line stops at the last move that is not yet refuted, which may lose too.
    is_mated = actual.mate and not actual.score
    opinion, played = critic.opinion(board, lines=2 if is_mated else 1), actual.line
    if not critic.searches:
        return opinion
    if opinion.line[:1] == played and opinion.score - actual.score >= LABELS["inaccuracy"]:
        # The judge would have made the same mistake, if there was anything better.
        others = [move for move in board.legal_moves() if [move] != played]
        opinion = critic.opinion(board, others) if others else opinion
        if opinion.line[:1] == played:
            return actual._replace(line=opinion.line)
    if opinion.score > actual.score:
        return opinion
    mates = [each.mate for each in (opinion, actual) if each.mate and each.score == actual.score]
    # The winner takes the shortest way, and the loser the longest.
    mate = (min if actual.score else max)(mates, default=None)
    return Opinion(actual.score, opinion.line if opinion.line[:1] == played else played, mate)


def _reviewed(
    board: Board, best: Opinion, actual: Opinion, likely: dict[int, float], whose: str | None
) -> ReviewedMove:
    played, credit = actual.line[0], actual.score - best.score
    line = best.line[:_LINE_PLIES] or [played]
    steps = list(zip(accumulate(line, Board.after, initial=board), line, strict=False))
    return ReviewedMove(
        ply=board.ply + 1,
        colour=board.turn,
        move=board.text(played),
        notation=board.notation(played),
        probability=likely.get(played, 0) if likely else None,
        best=board.text(line[0]),
        best_notation=board.notation(line[0]),
        best_probability=likely.get(line[0], 0) if likely else None,
        line=[each.text(move) for each, move in steps],
        line_notation=[each.notation(move) for each, move in steps],
        score=best.score,
        credit=credit,
        label=next((name for name, loss in LABELS.items() if -credit >= loss), None),
        number=GAMES[board.game].move_number(board),
        whose=whose,
        mate=None if actual.mate is None else actual.mate - 1,
    )


def boards_of(record: Record) -> list[Board]:
    """Before each move, and after the last."""
    setup = record.start, record.rules, record.size
    start, end = (GAMES[record.game].board(moves, *setup) for moves in ((), record.moves))
    return list(accumulate(end.history, Board.after, initial=start))


def nth_game(records: Paths, index: int, game: str | None = None) -> Record:
    if index < 1:
        raise KibitzError("--index counts from 1.")
    for count, record in enumerate(read(records, filters=Filters(game=game)), 1):
        if count == index:
            return record
    raise KibitzError(f"--index {index}: these records hold {counted(count, 'game')}.")
