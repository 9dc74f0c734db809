"""Plays the games of a match, many side by side."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kibitz._core import Board
from kibitz.errors import KibitzError
from kibitz.games import Game, game_named, opponent
from kibitz.play.player import Forfeit, Player
from kibitz.records.record import Record

log = logging.getLogger(__name__)

#: Games played side by side, so that a network sees batches. Even, to keep pairs together.
_BOARDS = 128
_OPENING_PLIES = 6


@dataclass
class _Table:
    #: From 0.
    number: int
    board: Board
    forfeit: Forfeit | None = None


@dataclass
class Arena:
    players: tuple[Player, Player]
    game: Game
    rules: str | None
    size: int | None
    random: np.random.Generator
    forfeits: int = 0

    @classmethod
    def for_players(
        cls,
        players: tuple[Player, Player],
        game: str | None,
        rules: str | None,
        size: int | None,
        random: np.random.Generator,
    ) -> "Arena":
        name = game or players[0].game or players[1].game
        if not name:
            raise KibitzError("Neither player names a game. Add --game chess, shogi or gomoku.")
        chosen = game_named(name)
        for player in players:
            if player.game not in (None, name):
                kind = f"{player.game} {'model' if player.model else 'engine'}"
                raise KibitzError(f"{player.name} is a {kind}, so it cannot play {name}.")
        models = [player.model for player in players if player.model]
        board = (models[0] if models else chosen).board(rules=rules, size=size)
        for model in models:
            model.encoding.check_size(chosen.size_of(board))
        return cls(players, chosen, board.rules, chosen.size_of(board), random)

    def colour_of_first_player(self, number: int) -> str:
        return opponent(self.game.first) if number % 2 else self.game.first

    def play(self, games: int) -> Iterator[Record]:
        for done in range(0, games, _BOARDS):
            numbers = range(done, min(done + _BOARDS, games))
            running = tables = [_Table(number, self._empty_board()) for number in numbers]
            if all(player.is_deterministic for player in self.players):
                self._play_openings(tables)
            while running := [table for table in running if not self._is_over(table)]:
                waiting: tuple[list[_Table], list[_Table]] = [], []
                for table in running:
                    is_second = table.board.turn != self.colour_of_first_player(table.number)
                    waiting[is_second].append(table)
                for player, own in zip(self.players, waiting, strict=True):
                    self._move(player, own)
            yield from map(self._record, tables)

    def _empty_board(self) -> Board:
        return self.game.board(rules=self.rules, size=self.size)

    def _play_openings(self, tables: list[_Table]) -> None:
        """Players that never vary would repeat one game, so each pair gets a sampled opening."""
        opener = self.players[0].for_openings()
        for _ in range(_OPENING_PLIES):
            self._move(opener, [table for table in tables[::2] if not self._is_over(table)])
        for sampled, twin in zip(tables[::2], tables[1::2], strict=False):
            twin.board.play_all(sampled.board.history)

    def _move(self, player: Player, tables: list[_Table]) -> None:
        moves = player.choose([table.board for table in tables], self.random) if tables else []
        for table, move in zip(tables, moves, strict=True):
            if isinstance(move, Forfeit):
                table.forfeit = move
                self.forfeits += 1
                log.warning(f"Game {table.number + 1} is forfeited: {player.name} {move.reason}.")
            else:
                table.board.play(move)

    def _is_over(self, table: _Table) -> bool:
        board = table.board
        return bool(table.forfeit or board.ply >= self.game.move_limit or board.outcome())

    def _record(self, table: _Table) -> Record:
        board, colour = table.board, self.colour_of_first_player(table.number)
        winner, ending = "draw", "move-limit"
        if table.forfeit:
            winner, ending = opponent(board.turn), table.forfeit.ending
        elif outcome := board.outcome():
            winner, ending = outcome.winner, outcome.ending
        return Record(
            game=self.game.name,
            size=self.size,
            rules=self.rules,
            moves=self._empty_board().play_all(board.history),
            winner=winner,
            ending=ending,
            players={colour: self.players[0].name, opponent(colour): self.players[1].name},
        )
