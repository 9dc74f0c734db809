"""The API of Lichess and Lishogi: a stream of games, from the latest start to the earliest.

The store notes the spans of start times within which it knows every game. An update walks back from
the present, and asks only for what lies between those spans, until it has passed enough games.
Games that are still running are noted on the way, and asked for by id until they have ended.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from kibitz.records.online.client import Client, objects
from kibitz.records.online.store import Game, Store

_ACCEPT = {"Accept": "application/x-ndjson"}
_MOST_IDS = 300
_RUNNING, _NEVER_PLAYED = ("created", "started", "paused"), ("aborted", "noStart")


class _Span(NamedTuple):
    newest: int
    #: 0 once the account's first game is within. Games of this very millisecond may be missing.
    oldest: int

    def joined(self, other: "_Span") -> "_Span":
        return _Span(max(self.newest, other.newest), min(self.oldest, other.oldest))


@dataclass(frozen=True)
class StreamingApi:
    by_ids: str
    #: What to include with each game.
    wanted: Mapping[str, str]
    variants: tuple[str, ...]
    record: Callable[[dict[str, Any]], str]

    def update(self, client: Client, store: Store, name: str, count: int | None) -> None:
        self._finish_running(client, store)
        self._walk(client, store, f"/api/games/user/{name}", count)

    def _finish_running(self, client: Client, store: Store) -> None:
        ids = store.running()
        for start in range(0, len(ids), _MOST_IDS):
            body = ",".join(ids[start : start + _MOST_IDS])
            headers = _ACCEPT | {"Content-Type": "text/plain"}
            with client.ask(
                self.by_ids, "POST", params=self.wanted, headers=headers, content=body
            ) as response:
                for each in objects(response):
                    store.save([self._game(each)])

    def _walk(self, client: Client, store: Store, path: str, count: int | None) -> None:
        older = [_Span(*each) for each in store.note("spans", [])]
        #: From the present back to where the walk has come.
        walked: _Span | None = None
        #: Games that were sent and did not count. Pages grow by it, to get past a run of variants.
        spare = 0
        while not (walked and walked.oldest == 0):
            have = store.count(walked.oldest) if walked else 0
            if count and have >= count:
                return
            # A page that goes on from another repeats that one's last game.
            most = count and count - have + spare + bool(walked)
            before, added, sent = walked, store.added, 0
            for game in self._page(client, path, older[0] if older else None, walked, most):
                sent += 1
                moment = _Span(game.time, game.time)
                walked = moment.joined(walked or moment)
                while older and walked.oldest <= older[0].newest:
                    walked = walked.joined(older.pop(0))
                store.save([game], spans=[walked, *older])
            spare += sent - (store.added - added)
            # A short page may have been cut off between two games. One that brings nothing was not.
            if walked == before and sent != most:
                rest = older.pop(0) if older else _Span(0, 0)
                walked = rest.joined(walked or rest)
                store.save(spans=[walked, *older] if walked.newest else [])

    def _page(
        self, client: Client, path: str, below: _Span | None, above: _Span | None, most: int | None
    ) -> Iterator[Game]:
        """The games between two spans, with those on both edges."""
        # The services differ in whether a limit itself is within.
        limits = {
            "since": below and below.newest - 1,
            "until": above and above.oldest + 1,
            "max": most,
        }
        params = {**self.wanted, "ongoing": "true"} | {k: v for k, v in limits.items() if v}
        with client.ask(path, params=params, headers=_ACCEPT) as response:
            yield from map(self._game, objects(response))

    def _game(self, game: dict[str, Any]) -> Game:
        text: str | None
        if game["variant"] not in self.variants or game["status"] in _NEVER_PLAYED:
            text = ""
        elif game["status"] in _RUNNING:
            text = None
        else:
            text = self.record(game) if game.get("moves") else ""
        return Game(str(game["id"]), int(game["createdAt"]), text)
