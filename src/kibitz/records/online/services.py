"""What differs between the services."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kibitz.records.online import chesscom, lishogi
from kibitz.records.online.client import Client
from kibitz.records.online.store import Store
from kibitz.records.online.streaming import StreamingApi


@dataclass(frozen=True)
class Service:
    title: str
    address: str
    takes_token: bool
    #: Of the files that its records make.
    suffix: str
    #: Brings the store up to the latest so many games of a name. It can be stopped at any point.
    update: Callable[[Client, Store, str, int | None], None]
    #: The path of an account's description, without the name.
    profile: str
    is_closed: Callable[[dict[str, Any]], bool]


SERVICES = {
    "lichess": Service(
        title="Lichess",
        address="https://lichess.org",
        takes_token=True,
        suffix=".pgn",
        update=StreamingApi(
            by_ids="/api/games/export/_ids",
            wanted=dict.fromkeys(("pgnInJson", "clocks", "evals", "opening"), "true"),
            variants=("standard", "chess960", "fromPosition"),
            record=lambda game: f"{game['pgn'].strip()}\n\n",
        ).update,
        profile="/api/user/",
        is_closed=lambda profile: bool(profile.get("disabled")),
    ),
    "chesscom": Service(
        title="Chess.com",
        address="https://api.chess.com",
        takes_token=False,
        suffix=".pgn",
        update=chesscom.update,
        profile="/pub/player/",
        is_closed=lambda profile: profile.get("status", "").startswith("closed"),
    ),
    "lishogi": Service(
        title="Lishogi",
        address="https://lishogi.org",
        takes_token=True,
        suffix=".jsonl",
        update=StreamingApi(
            by_ids="/games/export/_ids",
            wanted=dict.fromkeys(("notationInJson", "clocks", "evals"), "true"),
            variants=("standard",),
            record=lishogi.record,
        ).update,
        profile="/api/user/",
        is_closed=lambda profile: bool(profile.get("closed")),
    ),
}
