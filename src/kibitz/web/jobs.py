"""Work that outlasts a request. The page asks after it, so a reload loses nothing."""

import logging
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kibitz.errors import KibitzError
from kibitz.web.requests import UnknownError

log = logging.getLogger(__name__)

#: Of each kind.
_MOST_RUNNING = {"review": 2, "coaching": 1, "training": 1}
_MOST_KEPT, _SECONDS_TO_STOP = 50, 60


@dataclass
class Job:
    kind: str
    #: "running", and then "done", "stopped" or "failed".
    state: str = "running"
    #: From 0 to 1.
    progress: float = 0
    error: str | None = None
    #: Gives what there is to show so far.
    result: Callable[[], dict[str, Any] | None] = lambda: None
    #: Writes what it made to a path, in the format that the suffix names.
    write: Callable[[Path], object] | None = None
    stop: threading.Event = field(default_factory=threading.Event)

    def advance(self, progress: float) -> None:
        """A stop ends the work as Ctrl-C would."""
        self.progress = progress
        if self.stop.is_set():
            raise KeyboardInterrupt

    def as_dict(self) -> dict[str, Any]:
        keys = ("kind", "state", "progress", "error")
        return {key: getattr(self, key) for key in keys} | {"result": self.result()}


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, tuple[Job, threading.Thread]] = {}
        self._lock = threading.Lock()

    def start(self, kind: str, work: Callable[[Job], None]) -> str:
        job, name = Job(kind), secrets.token_hex(8)
        thread = threading.Thread(target=_run, args=(job, work), daemon=True)
        with self._lock:
            kept = {key: each for key, (each, _) in self._jobs.items()}
            running = [each for each in kept.values() if each.state == "running"]
            if sum(each.kind == kind for each in running) >= _MOST_RUNNING[kind]:
                raise KibitzError(f"Another {kind} is under way. Stop it, or let it finish.")
            for key in list(kept)[:-_MOST_KEPT]:
                if kept[key].state != "running":
                    del self._jobs[key]
            self._jobs[name] = job, thread
            thread.start()
        return name

    def job(self, name: str) -> Job:
        if not (found := self._jobs.get(name)):
            raise UnknownError("That work is no longer here. Start it again.")
        return found[0]

    def close(self) -> None:
        """A training run saves what it has learnt."""
        for job, _ in self._jobs.values():
            job.stop.set()
        for _, thread in self._jobs.values():
            thread.join(_SECONDS_TO_STOP)


def _run(job: Job, work: Callable[[Job], None]) -> None:
    try:
        work(job)
    except KeyboardInterrupt:
        job.stop.set()
    except (KibitzError, OSError) as error:
        job.error = str(error)
    except Exception as error:
        log.exception(f"A {job.kind} failed.")
        job.error = f"Something went wrong inside kibitz: {error!r}"
    job.state = "failed" if job.error else "stopped" if job.stop.is_set() else "done"
