"""`kibitz.serve`: the page and its API, on this machine."""

import logging
import socket
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from starlette.exceptions import HTTPException

from kibitz._core import VERSION
from kibitz.analysis.panel import panel_of
from kibitz.errors import KibitzError
from kibitz.files import StrPath, scratch_folder
from kibitz.games import GAMES
from kibitz.model.model import ModelLike
from kibitz.protocols.players import PlayerLike, model_of
from kibitz.web import playing, studying
from kibitz.web.guard import Guard
from kibitz.web.jobs import Jobs
from kibitz.web.pages import STATIC
from kibitz.web.requests import UnknownError
from kibitz.web.shelf import Shelf
from kibitz.web.uploads import Uploads

log = logging.getLogger(__name__)

_USUAL_PORT, _PORTS_TRIED = 8640, 20
#: Not left to the system, whose table can call a script plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def serve(
    models: Sequence[ModelLike] = (),
    *,
    port: int | None = None,
    host: str = "127.0.0.1",
    judges: Sequence[PlayerLike] = (),
    folder: StrPath = "kibitz-models",
    browser: bool = True,
) -> None:
    """Serves the page until Ctrl-C, with the bundled models, these `models` and those in `folder`.

    Models that are trained on the page are saved in `folder`. The `judges` review games in place of
    kibitz's own search; one that is an outside engine judges chess, unless its text begins with
    another game, as in "shogi=cmd:fairy-stockfish". There is no password, so a `host` that others
    can reach lets them use this machine's processors.
    """
    with application(models, host, judges, Path(folder)) as app, _listening(host, port) as listener:
        name = f"[{host}]" if ":" in host else host
        address = f"http://{name}:{listener.getsockname()[1]}/"
        log.info(f"kibitz is at {address}  Ctrl-C stops it.")
        if browser:
            webbrowser.open(address)
        config = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none")
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


@contextmanager
def application(
    models: Sequence[ModelLike], host: str, judges: Sequence[PlayerLike], folder: Path
) -> Iterator[FastAPI]:
    shelf, jobs = Shelf(models, folder.absolute()), Jobs()
    by_game = dict(_tried(judge, shelf) for judge in judges)
    with scratch_folder() as scratch:
        uploads = Uploads(scratch)
        # FastAPI's own pages of documentation load scripts from the internet.
        app = FastAPI(
            title="kibitz", version=VERSION, docs_url=None, redoc_url=None,
            openapi_url="/api/openapi.json",
        )  # fmt: skip
        app.add_middleware(Guard, host=host)
        app.include_router(playing.routes(shelf), prefix="/api")
        study = studying.Study(shelf, uploads, jobs, by_game)
        app.include_router(studying.routes(study), prefix="/api")
        _add_files(app)
        _explain_errors(app, uploads)
        try:
            yield app
        finally:
            jobs.close()


def _tried(judge: PlayerLike, shelf: Shelf) -> tuple[str, PlayerLike]:
    """With its game. A judge that cannot start is better known now than in the first review."""
    game, _, rest = str(judge).partition("=")
    if game in GAMES:
        judge = rest
    else:
        game = model.game if (model := model_of(judge)) else "chess"
    with panel_of(judge, shelf.model(game), GAMES[game].board()):
        return game, judge


def _add_files(app: FastAPI) -> None:
    files = {path.name: path for path in STATIC.iterdir() if path.suffix in _TYPES}

    @app.get("/", include_in_schema=False)
    @app.get("/{name}", include_in_schema=False)
    async def file(name: str = "index.html") -> FileResponse:
        if name not in files:
            raise UnknownError("There is no such page.")
        return FileResponse(files[name], media_type=_TYPES[files[name].suffix])


def _explain_errors(app: FastAPI, uploads: Uploads) -> None:
    @app.exception_handler(KibitzError)
    async def refused(_: Request, error: KibitzError) -> JSONResponse:
        text = uploads.unplaced(str(error)).encode(errors="backslashreplace").decode()
        return JSONResponse({"error": text}, 404 if isinstance(error, UnknownError) else 400)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][1:])) or "The request"
        return await refused(request, KibitzError(f"{place}: {first['msg']}."))

    @app.exception_handler(HTTPException)
    async def unanswered(_: Request, error: HTTPException) -> JSONResponse:
        return JSONResponse({"error": f"{error.detail}."}, error.status_code)


def _listening(host: str, port: int | None) -> socket.socket:
    """With no `port`, the first that is free: a browser keeps a game by the page's address."""
    if port is not None and not 0 <= port <= 65535:
        raise KibitzError("--port must be from 0 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for number in range(_USUAL_PORT, _USUAL_PORT + _PORTS_TRIED) if port is None else [port]:
        try:
            return socket.create_server((host, number), family=family)
        except OSError as error:
            cause = error
    raise KibitzError(
        f"Cannot listen on {host}, port {number}: {cause.strerror}. Try another --port or --host."
    )
