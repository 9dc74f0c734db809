"""What each kind of job does. It reads only its request, so it can go on after a restart."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from kibitz.analysis.coaching import coached
from kibitz.analysis.dossier import dossier_of
from kibitz.analysis.review import Review, review
from kibitz.analysis.scouting import scout
from kibitz.data.filters import Filters
from kibitz.errors import KibitzError
from kibitz.language import phrase
from kibitz.library import games, jobs
from kibitz.library.jobs import Job
from kibitz.library.puzzles import add_puzzles
from kibitz.library.store import Library
from kibitz.protocols.players import PlayerLike
from kibitz.records.online import fetching
from kibitz.records.online.accounts import LATEST, Account
from kibitz.records.record import record_from
from kibitz.web import trainer
from kibitz.web.choices import opened
from kibitz.web.documents import Document, findings_of
from kibitz.web.model_store import ModelStore
from kibitz.web.uploads import Uploads


@dataclass
class Work:
    library: Library
    store: ModelStore
    uploads: Uploads
    #: By game. They come from the command line alone.
    judges: dict[str, PlayerLike]

    @property
    def kinds(self) -> dict[str, jobs.Work]:
        return {
            "import": self._import, "review": self._review, "coaching": self._coaching,
            "scouting": self._scouting, "training": self._training,
        }  # fmt: skip

    def _import(self, job: Job) -> None:
        def on_read(contents: Document) -> None:
            job.result |= contents | self.uploads.named_files(contents)
            job.summary["games"] = contents["games"]
            job.advance(0)

        job.result = {}
        if "upload" in job.request:
            path = self.uploads.folder(job.request["upload"])
        else:
            account = Account(job.request["service"], job.request["name"], LATEST)
            with _hearing_the_download(job):
                path = fetching.fetch([account])[account]
        games.take_in(self.library, job.id, path, on_read)
        if not job.summary["games"]:
            raise KibitzError(phrase("No games were found."))

    def _review(self, job: Job) -> None:
        record = record_from(job.request["record"])
        job.result = findings_of(Review(record, []))
        job.save()
        job.result = findings_of(review(record, on_progress=job.advance, **self._judging(job)))

    def _coaching(self, job: Job) -> None:
        filters, judging = Filters(**job.request["filters"]), self._judging(job)
        with opened(self.library, self.uploads, job.request) as records:
            dossier = dossier_of(records, None, judging.pop("model"), filters, job.request["games"])
        made = coached(dossier, on_progress=job.advance, keep=job.step, **judging)
        job.result = findings_of(made)
        job.result["puzzles"] = add_puzzles(self.library, made.player, job.result["misses"])
        if made.interrupted:
            raise KeyboardInterrupt

    def _scouting(self, job: Job) -> None:
        filters, rating = Filters(**job.request["filters"]), job.request["rating"]
        with opened(self.library, self.uploads, job.request) as records:
            made = scout(records, filters=filters, rating=rating, on_progress=job.advance)
        job.result = findings_of(made)

    def _training(self, job: Job) -> None:
        base = job.request["base"] and self.store.model(job.request["base"])
        with opened(self.library, self.uploads, job.request) as records:
            trainer.run(job, records, base, self.library.folder / job.summary["file"])

    def _judging(self, job: Job) -> Document:
        game, request = job.summary["game"], job.request
        return {
            "model": self.store.imitator(request["model"], game), "rating": request["rating"],
            "judge": self.judges.get(game), "movetime": request["seconds"],
        }  # fmt: skip


@contextmanager
def _hearing_the_download(job: Job) -> Iterator[None]:
    """A download logs its progress, and warns if it must do with the games that it had."""
    thread = threading.get_ident()

    def hear(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            job.result["warning" if record.levelno > logging.INFO else "news"] = record.getMessage()
            job.advance(0)
        return True

    fetching.log.addFilter(hear)
    try:
        yield
    finally:
        fetching.log.removeFilter(hear)
