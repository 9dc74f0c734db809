"""Routes about records: uploads, and the reviews and training runs that are made of them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from kibitz.analysis.coaching import coach
from kibitz.analysis.review import nth_game, review
from kibitz.data.filters import Filters
from kibitz.data.games import read
from kibitz.errors import KibitzError
from kibitz.games import GAMES
from kibitz.protocols.players import PlayerLike
from kibitz.records.record import Record
from kibitz.records.report import Report
from kibitz.web import trainer
from kibitz.web.documents import Document, coaching_document, review_document
from kibitz.web.jobs import Job, Jobs
from kibitz.web.pages import write_review
from kibitz.web.playing import as_record, download
from kibitz.web.requests import CoachingRequest, Judged, ReviewRequest, TrainingRequest
from kibitz.web.shelf import Shelf
from kibitz.web.uploads import Uploads

_MOST_PLIES = 1000


@dataclass
class Study:
    shelf: Shelf
    uploads: Uploads
    jobs: Jobs
    #: By game. They come from the command line alone.
    judges: dict[str, PlayerLike]

    def review(self, asked: ReviewRequest) -> Callable[[Job], None]:
        if asked.upload:
            record = nth_game(self.uploads.folder(asked.upload), asked.index)
        elif asked.record:
            record = as_record(asked.record)
        else:
            raise KibitzError("Give an upload or a record to review.")
        if len(record.moves) > _MOST_PLIES:
            raise KibitzError(f"That game is over the limit of {_MOST_PLIES:,} plies.")
        options = self._judging(asked, record.game)

        def work(job: Job) -> None:
            job.result = partial(review_document, record, [])
            made = review(record, on_progress=job.advance, **options)
            job.result = partial(review_document, record, made.moves)
            job.write, job.progress = partial(write_review, made), 1

        return work

    def coaching(self, asked: CoachingRequest) -> Callable[[Job], None]:
        folder = self.uploads.folder(asked.upload)
        options = self._judging(asked, self._first_game(asked.upload, asked.player).game)

        def work(job: Job) -> None:
            made = coach(
                folder, asked.player, games=asked.games, on_progress=job.advance, **options
            )
            document = coaching_document(made)
            job.result, job.write = lambda: document, partial(write_review, made)

        return work

    def training(self, asked: TrainingRequest) -> Callable[[Job], None]:
        folder = self.uploads.folder(asked.upload)
        game = self._first_game(asked.upload, asked.player).game
        base = self.shelf.imitator(asked.base, game) if asked.base or asked.player else None
        return partial(trainer.run, self.shelf, folder, game, base, asked.player, asked.minutes)

    def _first_game(self, upload: str, player: str | None) -> Record:
        """Of the commonest game among the first few."""
        filters = Filters(player=[player] if player else [])
        first = list(
            islice(read(self.uploads.folder(upload), filters=filters, report=Report()), 50)
        )
        games = [each.game for each in first]
        return max(first, key=lambda each: games.count(each.game))

    def _judging(self, asked: Judged, game: str) -> Document:
        model, judge = self.shelf.imitator(asked.model, game), self.judges.get(game)
        return {"model": model, "rating": asked.rating, "judge": judge, "movetime": asked.seconds}


def routes(study: Study) -> APIRouter:
    router, uploads, jobs = APIRouter(), study.uploads, study.jobs

    @router.post("/uploads")
    async def upload(
        request: Request, to: str | None = None, name: Annotated[str, Query(max_length=300)] = ""
    ) -> Document:
        """The body is a file of records. `to` adds it to an earlier upload."""
        return {"upload": await run_in_threadpool(uploads.add, to, name, await request.body())}

    @router.get("/uploads/{upload}")
    def contents(upload: str) -> Document:
        """As `kibitz info --json`, with the first games `listed`."""
        return uploads.contents(upload)

    @router.post("/reviews")
    def start_review(asked: ReviewRequest) -> Document:
        """Starts to review a game."""
        return {"job": jobs.start("review", study.review(asked))}

    @router.post("/coachings")
    def start_coaching(asked: CoachingRequest) -> Document:
        """Starts to review a player's games."""
        return {"job": jobs.start("coaching", study.coaching(asked))}

    @router.post("/trainings")
    def start_training(asked: TrainingRequest) -> Document:
        """Starts to train a model, in a process of its own."""
        return {"job": jobs.start("training", study.training(asked))}

    @router.get("/jobs/{job}")
    def ask_after(job: str) -> Document:
        """Its state, its progress, and its result so far."""
        found = jobs.job(job).as_dict()
        return found | {"error": found["error"] and uploads.unplaced(found["error"])}

    @router.delete("/jobs/{job}")
    def stop(job: str) -> Document:
        """Ends it early. What it has made so far is kept."""
        jobs.job(job).stop.set()
        return {}

    @router.get("/jobs/{job}/file")
    def file(job: str, format: Literal["html", "jsonl", "pgn", "kif", "sgf", "kibitz"]) -> Response:
        """A review, a player's report or puzzles, or a trained model."""
        found = jobs.job(job)
        reviews = ["html", "jsonl", *(game.format for game in GAMES.values())]
        formats = {"review": reviews, "coaching": reviews, "training": ["kibitz"]}
        if not found.write or format not in formats[found.kind]:
            raise KibitzError(f"That {found.kind} has made no {format} file.")
        name = {"review": "review", "coaching": "puzzles", "training": "model"}[found.kind]
        name = "report" if (found.kind, format) == ("coaching", "html") else name
        return download(f"{name}.{format}", found.write)

    return router
