"""One player's games taken together: where they go wrong, and what they could have found."""

import logging
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import count, islice
from typing import Any, NamedTuple, TypeVar

from kibitz._core import Board
from kibitz.analysis.critic import critic_of
from kibitz.analysis.review import LABELS, Review, ReviewedMove, boards_of, judged, level_of
from kibitz.analysis.strength import Estimate, estimated_rating
from kibitz.data.columns import plain_name
from kibitz.data.filters import Filters
from kibitz.data.games import read
from kibitz.errors import KibitzError
from kibitz.games import GAMES, placing
from kibitz.model.model import Model, ModelLike, as_model
from kibitz.protocols.players import PlayerLike
from kibitz.records.record import Record
from kibitz.records.sources import Paths
from kibitz.words import counted

log = logging.getLogger(__name__)

K = TypeVar("K", bound=Hashable)

_USUAL_GAMES, _USUAL_MOVETIME = 100, 0.05
_PHASES, _OPENING_PLIES, _MOST_ROWS = ("opening", "middlegame", "endgame"), 4, 8
#: A miss is findable if so many players of that level would have played the better move.
_FINDABLE = 0.15


@dataclass(frozen=True)
class Tally:
    name: str
    games: int
    moves: int
    #: Blunders are among them.
    mistakes: int
    #: Expected score lost, for each move.
    loss: float


@dataclass(frozen=True)
class Miss:
    #: Which of the player's games it was made in, from 1. It recurs if there are several.
    games: list[int]
    move: ReviewedMove
    #: From the position, or in gomoku from the start of the game, to the line's end.
    puzzle: Record


@dataclass(frozen=True)
class Coaching:
    player: str
    games: int
    #: Their rating, with a 90% range. None if no model knows the ratings of this game.
    estimate: Estimate | None
    phases: list[Tally]
    #: By colour and first moves, the costliest first.
    openings: list[Tally]
    #: Mistakes that recur or were findable, the most worth studying first.
    misses: list[Miss]
    #: Whether Ctrl-C ended it.
    interrupted: bool

    @property
    def puzzles(self) -> list[Record]:
        return [each.puzzle for each in self.misses]

    def as_dict(self) -> dict[str, Any]:
        misses = [asdict(each) | {"puzzle": each.puzzle.as_dict()} for each in self.misses]
        estimate = self.estimate and self.estimate._asdict()
        return asdict(replace(self, misses=[])) | {"estimate": estimate, "misses": misses}


class _Own(NamedTuple):
    """One of the player's moves."""

    number: int
    review: Review
    board: Board
    move: ReviewedMove

    @property
    def is_mistake(self) -> bool:
        return -self.move.credit >= LABELS["mistake"]


def coach(
    records: Paths,
    player: str | Sequence[str],
    model: ModelLike | None = None,
    *,
    game: str | None = None,
    games: int = _USUAL_GAMES,
    rating: int | str | None = None,
    judge: PlayerLike | None = None,
    movetime: float | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> Coaching:
    """Reviews the first so many `games` of `player`, who may have several spellings.

    The rest is as for `review`, but for a shorter usual `movetime`. `on_progress` gets the share
    that is done. Ctrl-C gives the result of the games so far. `game` is as in `Filters`.
    """
    if games < 1:
        raise KibitzError("--games must be at least 1.")
    given = None if model is None else as_model(model)
    if given and game:
        given.require_game(game, "review")
    filters = Filters(player=player, game=given.game if given else game)
    if not filters.player:
        raise KibitzError("Name the player whose games to review.")
    found = _on_one_board(list(islice(read(records, filters=filters), games)))
    model = given or as_model(found[0].game)
    level, reviews, plies = level_of(model, rating), [], count(1)
    total = sum(len(each.moves) for each in found)

    def tick(_: ReviewedMove) -> None:
        if on_progress:
            on_progress(next(plies) / total)

    empty = boards_of(found[0])[0]
    with critic_of(judge, model, empty, movetime, _USUAL_MOVETIME) as critic:
        with suppress(KeyboardInterrupt):
            for record in found:
                reviews.append(judged(record, model, level, critic, tick))
        if not reviews:
            raise KeyboardInterrupt
    return _summary(filters.player, model, reviews, interrupted=len(reviews) < len(found))


def _on_one_board(found: list[Record]) -> list[Record]:
    """One judge plays one game, on a board of one size."""
    kept = [each for each in found if (each.game, each.size) == (found[0].game, found[0].size)]
    if left := len(found) - len(kept):
        log.warning(f"Left out {counted(left, 'game')} of another kind or size than the first.")
    return kept


def _summary(
    names: Sequence[str], model: Model, reviews: list[Review], interrupted: bool
) -> Coaching:
    wanted, game = set(map(plain_name, names)), GAMES[model.game]
    own = [
        _Own(number, review, board, move)
        for number, review in enumerate(reviews, 1)
        for board, move in zip(boards_of(review.record), review.moves, strict=False)
        if plain_name(review.record.players.get(move.colour)) in wanted
    ]
    phases = _grouped(own, lambda each: bisect_left(game.phase_ends, each.move.ply))
    openings = [_tally(*each) for each in _grouped(own, _opening).items()]
    openings.sort(key=lambda each: (each.games < 2, -each.loss * each.moves))
    sides = {
        (each.number, each.move.colour): (each.review.record, each.move.colour) for each in own
    }
    return Coaching(
        player=names[0],
        games=len(reviews),
        estimate=estimated_rating(model, sides.values()),
        phases=[_tally(_PHASES[phase], phases[phase]) for phase in sorted(phases)],
        openings=openings[:_MOST_ROWS],
        misses=_misses(own),
        interrupted=interrupted,
    )


def _grouped(own: Iterable[_Own], key: Callable[[_Own], K]) -> dict[K, list[_Own]]:
    groups = defaultdict(list)
    for each in own:
        groups[key(each)].append(each)
    return groups


def _opening(own: _Own) -> str:
    first = " ".join(each.notation for each in own.review.moves[:_OPENING_PLIES])
    return f"{own.move.colour.title()}: {first}"


def _tally(name: str, own: list[_Own]) -> Tally:
    loss = sum(max(-each.move.credit, 0) for each in own) / len(own)
    games, mistakes = {each.number for each in own}, sum(each.is_mistake for each in own)
    return Tally(name, len(games), len(own), mistakes, loss)


def _misses(own: list[_Own]) -> list[Miss]:
    def same(each: _Own) -> tuple[str, ...]:
        return each.move.move, placing(each.board)

    def findable(move: ReviewedMove) -> float:
        return _FINDABLE if move.best_probability is None else move.best_probability

    mistakes = (each for each in own if each.is_mistake and each.move.best != each.move.move)
    misses = [
        Miss(sorted({each.number for each in group}), group[0].move, _puzzle(group[0]))
        for group in _grouped(mistakes, same).values()
    ]
    misses = [each for each in misses if len(each.games) > 1 or findable(each.move) >= _FINDABLE]
    return sorted(
        misses, key=lambda each: (-len(each.games), each.move.credit * findable(each.move))
    )


def _puzzle(own: _Own) -> Record:
    record, move = own.review.record, own.move
    has_setups = not GAMES[record.game].moves_are_points
    before = [] if has_setups else record.moves[: move.ply - 1]
    note = f"The move to find. In the game, {move.notation} lost {-100 * move.credit:.0f} points."
    return Record(
        game=record.game,
        start=own.board.position() if has_setups else record.start,
        size=record.size,
        rules=record.rules,
        moves=[*before, *move.line],
        players=record.players,
        date=record.date,
        site=record.site,
        event=f"Game {own.number}, ply {move.ply}: {move.colour} to play",
        comments=[*[None] * len(before), note, *[None] * (len(move.line) - 1)],
    )
