"""The `bench` command, by which engine authors check a build's behaviour and its speed."""

from collections.abc import Callable
from itertools import islice

import numpy as np

from kibitz.data.games import read
from kibitz.errors import KibitzError
from kibitz.games import GAMES
from kibitz.play.turn import Limits, Turn
from kibitz.protocols.dialects import MAX_DEPTH
from kibitz.protocols.engine.settings import read_number
from kibitz.protocols.players import own_player

_DEFAULT_DEPTH = 13
_POSITIONS = 24
#: The demo games are sorted by their moves, so neighbours have the same opening.
_GAMES_BETWEEN_POSITIONS = 50


def bench(player_text: str, depth_text: str, say: Callable[[str], None]) -> None:
    """Search a fixed set of positions to one depth, and say the total nodes and the speed.

    On one thread the total is the same in every run, so a change to the code that leaves it alone
    has very likely left the search alone.
    """
    depth = read_number(depth_text) if depth_text else _DEFAULT_DEPTH
    if not depth or depth not in range(1, MAX_DEPTH + 1):
        raise KibitzError(f"bench takes a depth from 1 to {MAX_DEPTH}, or nothing.")
    player = own_player(player_text, is_limited=True)
    if not (model := player.network):
        raise KibitzError("bench needs a player that has a model.")
    model.warm_up()
    game, nodes, seconds = GAMES[model.game], 0, 0.0
    records = islice(read(f"demo:{game.name}"), 0, None, _GAMES_BETWEEN_POSITIONS)
    # All the games are read first, so that the reader's threads do not slow the searches.
    for number, record in enumerate(list(islice(records, _POSITIONS)), 1):
        board = game.board(record.moves[: len(record.moves) // 2], rules=record.rules)
        player.new_game()
        turn = Turn(board, Limits(depth=int(depth)))
        thought = player.think(turn, np.random.default_rng(0))
        nodes, seconds = nodes + thought.nodes, seconds + turn.elapsed
        say(f"Position {number}: {board.text(thought.move)}, after {thought.nodes} searched")
    say(f"{nodes} nodes {nodes / max(seconds, 1e-9):.0f} nps")
