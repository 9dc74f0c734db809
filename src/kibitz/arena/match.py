from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from kibitz._core import Board
from kibitz.arena.elo import elo, score_interval
from kibitz.errors import KibitzError, check_seed
from kibitz.files import StrPath, check_writable
from kibitz.games import Game, game_named, opponent
from kibitz.play.player import Player
from kibitz.protocols.players import PlayerLike, player_from
from kibitz.records.record import Record
from kibitz.records.writing import write, writer_for

#: Games played side by side, so that a network sees batches. Even, to keep pairs together.
_BOARDS = 128
_OPENING_PLIES = 6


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
    def of(cls, wins: int, draws: int, losses: int) -> "MatchResult":
        games = wins + draws + losses
        scores = ((wins + draws / 2) / games, *score_interval(wins, draws, losses))
        estimate, low, high = (elo(score, games) for score in scores)
        return cls(games, wins, draws, losses, scores[0], estimate, low, high)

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
    seed: int = 0,
    output: StrPath | None = None,
    on_progress: Callable[[MatchResult], None] | None = None,
) -> MatchResult:
    """Plays two players against each other, swapping colours after every game.

    Each is a model, `random`, or PLAYER text such as "my.kibitz,temperature=1". The games go to
    `output`, in the format that its suffix names.
    """
    if games < 1:
        raise KibitzError("--games must be at least 1.")
    check_seed(seed)
    players = player_from(first), player_from(second)
    arena = _Arena.for_players(players, game, rules, size, np.random.default_rng(seed))
    if output is not None:
        writer_for(None, output, arena.game.name)
        check_writable(Path(output))
    points: Counter[float] = Counter()

    def records() -> Iterator[Record]:
        for number, record in enumerate(arena.play(games)):
            colour = arena.colour_of_first_player(number)
            points[{colour: 1, "draw": 0.5}.get(record.winner or "", 0)] += 1
            if on_progress:
                on_progress(MatchResult.of(points[1], points[0.5], points[0]))
            yield record

    if output is None:
        for _ in records():
            pass
    else:
        write(records(), output)
    return MatchResult.of(points[1], points[0.5], points[0])


@dataclass
class _Arena:
    players: tuple[Player, Player]
    game: Game
    rules: str | None
    size: int | None
    random: np.random.Generator

    @classmethod
    def for_players(
        cls,
        players: tuple[Player, Player],
        game: str | None,
        rules: str | None,
        size: int | None,
        random: np.random.Generator,
    ) -> "_Arena":
        models = [player.model for player in players if player.model]
        if not (game or models):
            raise KibitzError("Neither player names a game. Add --game chess, shogi or gomoku.")
        chosen = game_named(game or models[0].game)
        for model in models:
            model.require_game(chosen.name, "play")
        board = (models[0] if models else chosen).board(rules=rules, size=size)
        for model in models:
            model.encoding.check_size(chosen.size_of(board))
        return cls(players, chosen, board.rules, chosen.size_of(board), random)

    def colour_of_first_player(self, number: int) -> str:
        return opponent(self.game.first) if number % 2 else self.game.first

    def play(self, games: int) -> Iterator[Record]:
        for done in range(0, games, _BOARDS):
            boards = self._openings(min(_BOARDS, games - done))
            running = list(enumerate(boards))
            while running := [
                (number, board) for number, board in running if not self._is_over(board)
            ]:
                waiting: tuple[list[Board], list[Board]] = [], []
                for number, board in running:
                    waiting[board.turn != self.colour_of_first_player(number)].append(board)
                for player, own in zip(self.players, waiting, strict=True):
                    self._move(player, own)
            yield from map(self._record, range(len(boards)), boards)

    def _openings(self, count: int) -> list[Board]:
        """Players that never vary would repeat one game, so each pair gets a sampled opening."""
        boards = [self.game.board(rules=self.rules, size=self.size) for _ in range(count)]
        if all(player.is_deterministic for player in self.players):
            opener = self.players[0].for_openings()
            for _ in range(_OPENING_PLIES):
                self._move(opener, [board for board in boards[::2] if not board.outcome()])
            for sampled, twin in zip(boards[::2], boards[1::2], strict=False):
                twin.play_all(sampled.history)
        return boards

    def _move(self, player: Player, boards: list[Board]) -> None:
        if boards:
            for board, move in zip(boards, player.choose(boards, self.random), strict=True):
                board.play(move)

    def _is_over(self, board: Board) -> bool:
        return board.ply >= self.game.move_limit or board.outcome() is not None

    def _record(self, number: int, board: Board) -> Record:
        outcome, colour = board.outcome(), self.colour_of_first_player(number)
        return Record(
            game=self.game.name,
            size=self.size,
            rules=self.rules,
            moves=self.game.board(rules=self.rules, size=self.size).play_all(board.history),
            winner=outcome.winner if outcome else "draw",
            ending=outcome.ending if outcome else "move-limit",
            players={colour: self.players[0].name, opponent(colour): self.players[1].name},
        )
