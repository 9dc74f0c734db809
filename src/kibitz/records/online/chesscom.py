"""The Published-Data API of Chess.com: an archive for each month, of the games that ended in it."""

import logging
import re
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from kibitz.records.online.client import Client, MissingError, document
from kibitz.records.online.store import Game, Store

log = logging.getLogger(__name__)

_RULES = ("chess", "chess960")
#: From a month's first day until its archive is complete. The service caches for up to a day, and
#: its months need not end at midnight UTC.
_SETTLED = timedelta(days=31 + 3)


class _Month(NamedTuple):
    games: int = 0
    etag: str | None = None
    is_complete: bool = False


def update(client: Client, store: Store, name: str, count: int | None) -> None:
    games = f"/pub/player/{name}/games"
    with client.ask(f"{games}/archives") as response:
        # Only the month is taken from each address, so that requests stay at the one that is set.
        found = (re.search(r"/(\d{4}/\d\d)/?$", url) for url in document(response)["archives"])
        months = sorted({each[1] for each in found if each}, reverse=True)
    have = 0
    for month in months:
        if count and have >= count:
            return
        if not _Month(*store.note(month, ())).is_complete:
            _fetch_month(client, store, games, month, is_latest=month == months[0])
        have += _Month(*store.note(month, ())).games


def _fetch_month(client: Client, store: Store, path: str, month: str, *, is_latest: bool) -> None:
    known = _Month(*store.note(month, ()))
    headers = {"If-None-Match": known.etag} if known.etag else {}
    games: list[Game] = []
    try:
        with client.ask(f"{path}/{month}", headers=headers) as response:
            if response.status_code != 304:
                games = list(map(_game, document(response)["games"]))
                known = _Month(sum(bool(each.text) for each in games), response.headers.get("ETag"))
            first_day = datetime.strptime(month, "%Y/%m").replace(tzinfo=UTC)
            # The latest month stays open, so that a wrong clock here cannot close it.
            is_over = not is_latest and datetime.now(UTC) > first_day + _SETTLED
            known = known._replace(is_complete=is_over)
    except MissingError as error:
        known = known._replace(is_complete=error.is_for_good)
        if not error.is_for_good:
            log.warning(f"{client.title} lists games for {month}, but does not give them now.")
    store.save(games, **{month: known})


def _game(game: dict[str, Any]) -> Game:
    pgn = game.get("pgn") if game["rules"] in _RULES else None
    return Game(str(game["url"]), int(game["end_time"]) * 1000, f"{pgn.strip()}\n\n" if pgn else "")
