from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from kibitz.arena.arena import Arena
from kibitz.arena.elo import elo, score_interval
from kibitz.errors import KibitzError, check_seed
from kibitz.files import StrPath, check_writable
from kibitz.protocols.players import PlayerLike, opened
from kibitz.records.record import Record
from kibitz.records.writing import write, writer_for

_MAX_MOVETIME = 3600


@dataclass(frozen=True)
class MatchResult:
    """For the first player. The Elo interval is 95%."""

    games: int
    wins: int
    draws: int
    losses: int
    score: float
    elo: float
    elo_low: float
    elo_high: float
    #: Games lost by a crash, a hang or an illegal move. Only outside engines can do those.
    forfeits: int = 0

    @classmethod
    def of(cls, wins: int, draws: int, losses: int, forfeits: int = 0) -> "MatchResult":
        games = wins + draws + losses
        scores = ((wins + draws / 2) / games, *score_interval(wins, draws, losses))
        estimate, low, high = (elo(score, games) for score in scores)
        return cls(games, wins, draws, losses, scores[0], estimate, low, high, forfeits)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def match(
    first: PlayerLike,
    second: PlayerLike,
    *,
    games: int = 100,
    game: str | None = None,
    rules: str | None = None,
    size: int | None = None,
    movetime: float | None = None,
    seed: int = 0,
    output: StrPath | None = None,
    on_progress: Callable[[MatchResult], None] | None = None,
) -> MatchResult:
    """Plays two players against each other, swapping colours after every game.

    Each is a model, `random`, or PLAYER text such as "my.kibitz,temperature=1" or "cmd:stockfish".
    An outside engine gets `movetime` seconds a move. The games go to `output`, in the format that
    its suffix names.
    """
    if games < 1:
        raise KibitzError("--games must be at least 1.")
    if movetime is not None and not 0.001 <= movetime <= _MAX_MOVETIME:
        raise KibitzError(f"--movetime is in seconds, from 0.001 to {_MAX_MOVETIME}.")
    check_seed(seed)
    points: Counter[float] = Counter()

    def result() -> MatchResult:
        return MatchResult.of(points[1], points[0.5], points[0], arena.forfeits)

    def records() -> Iterator[Record]:
        for number, record in enumerate(arena.play(games)):
            colour = arena.colour_of_first_player(number)
            points[{colour: 1, "draw": 0.5}.get(record.winner or "", 0)] += 1
            if on_progress:
                on_progress(result())
            yield record

    with opened(first, movetime) as one, opened(second, movetime) as other:
        arena = Arena.for_players((one, other), game, rules, size, np.random.default_rng(seed))
        if output is None:
            deque(records(), 0)
        else:
            writer_for(None, output, arena.game.name)
            check_writable(Path(output))
            write(records(), output)
    return result()
