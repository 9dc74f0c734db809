"""Work that outlasts a request. Its entry has its state, and in the end what it made.

A running job holds a lock on a file, which the system lets go however the server ends. So any
server can tell a job that runs from one that was cut off.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from time import monotonic
from typing import Any

from filelock import FileLock, Timeout

from kibitz.errors import KibitzError, UnknownError
from kibitz.language import phrase
from kibitz.library.store import Entry, Library, dumped, loaded

log = logging.getLogger(__name__)

#: How many of each kind may run at once.
KINDS = {"import": 4, "review": 2, "coaching": 1, "scouting": 1, "training": 1}
_SECONDS_BETWEEN_SAVES, _SECONDS_TO_STOP = 0.4, 60


class Job:
    """As its work sees it."""

    def __init__(self, library: Library, entry: Entry) -> None:
        self.library, self.id, self.stop = library, entry.id, threading.Event()
        self.summary, self.request = entry.summary, entry.body["request"]
        self.result: Any = entry.body["result"]
        self._due = 0.0

    def advance(self, progress: float) -> None:
        """From 0 to 1. A stop ends the work as Ctrl-C would."""
        self.tell(progress)
        if self.stop.is_set():
            raise KeyboardInterrupt

    def tell(self, progress: float) -> None:
        self.summary["progress"] = progress
        if monotonic() >= self._due:
            self.save()

    def save(self) -> None:
        self._due = monotonic() + _SECONDS_BETWEEN_SAVES
        with self.library.changing(self.id) as entry:
            # The stop may have come to another server.
            if entry.summary.get("is_stopping"):
                self.stop.set()
            entry.summary = self.summary | {"is_stopping": self.stop.is_set()}
            entry.body["result"] = self.result

    def step(self, name: str, make: Callable[[], Any]) -> Any:
        """What `make` gives, as JSON values. It is kept, so that a job can go on after a stop."""
        query = "SELECT value FROM steps WHERE job = ? AND name = ?"
        if kept := self.library.rows(query, self.id, name):
            return loaded(kept[0][0])
        value = dumped(make())
        self.library.rows("REPLACE INTO steps VALUES (?, ?, ?)", self.id, name, value)
        return loaded(value)


Work = Callable[[Job], None]


class Jobs:
    def __init__(self, library: Library, works: dict[str, Work]) -> None:
        self._library, self._works, self._locks = library, works, library.folder / ".running"
        self._own: dict[int, tuple[Job, threading.Thread]] = {}

    def start(self, kind: str, summary: dict[str, Any], request: dict[str, Any]) -> int:
        entry = Entry(kind, summary | {"state": "stopped"}, {"request": request, "result": None})
        with self._library.transaction():
            self._library.add(entry)
            self.go_on(entry.id)
        return entry.id

    def go_on(self, number: int) -> None:
        with self._library.transaction():
            if self.job(number).summary["state"] in ("running", "done"):
                return
            with self._library.changing(number) as entry:
                if sum(each.kind == entry.kind for each in self.running()) >= KINDS[entry.kind]:
                    raise KibitzError(
                        phrase("Other work of this kind is under way. Stop it, or let it finish.")
                    )
                entry.summary |= {"state": "running", "progress": 0, "error": None}
                entry.summary["is_stopping"] = False
            job, work, lock = Job(self._library, entry), self._works[entry.kind], self._lock(number)
            lock.acquire()
            thread = threading.Thread(target=self._run, args=(job, work, lock), daemon=True)
            self._own[number] = job, thread
            thread.start()

    def job(self, number: int, *, whole: bool = True) -> Entry:
        with self._library.transaction():
            entry = self._library.entry(number, list(KINDS), whole=whole)
            if entry.summary["state"] == "running" and not self._is_held(number):
                with self._library.changing(number) as entry:
                    entry.summary["state"] = "stopped"
                self._locks.joinpath(str(number)).unlink(missing_ok=True)
        return entry

    def running(self) -> Iterator[Entry]:
        for path in sorted(self._locks.glob("[0-9]*")):
            with suppress(UnknownError):
                if (entry := self.job(int(path.name), whole=False)).summary["state"] == "running":
                    yield entry

    def stop(self, number: int) -> None:
        with self._library.changing(number, list(KINDS)) as entry:
            entry.summary["is_stopping"] = True
        if own := self._own.get(number):
            own[0].stop.set()

    def close(self) -> None:
        """A training run saves what it has learnt."""
        own = list(self._own.values())
        for job, _ in own:
            job.stop.set()
        for _, thread in own:
            thread.join(_SECONDS_TO_STOP)

    def _lock(self, number: int) -> FileLock:
        return FileLock(self._locks / str(number), thread_local=False)

    def _is_held(self, number: int) -> bool:
        try:
            with self._lock(number).acquire(timeout=0):
                return False
        except Timeout:
            return True

    def _run(self, job: Job, work: Work, lock: FileLock) -> None:
        state, error = "done", None
        try:
            work(job)
        except KeyboardInterrupt:
            state = "stopped"
        except (KibitzError, OSError) as cause:
            state, error = "failed", cause.args[0] if isinstance(cause, KibitzError) else str(cause)
        except Exception as cause:
            log.exception("A job failed.")
            state = "failed"
            error = phrase("Something went wrong inside kibitz: {cause}", cause=repr(cause))
        job.summary |= {"state": state, "error": error}
        try:
            with self._library.transaction():
                del self._own[job.id]
                if state == "done":
                    job.summary["progress"] = 1
                    self._library.rows("DELETE FROM steps WHERE job = ?", job.id)
                job.save()
                lock.release()
                self._locks.joinpath(str(job.id)).unlink(missing_ok=True)
        finally:
            lock.release()
