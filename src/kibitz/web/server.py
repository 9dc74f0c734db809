"""`kibitz.serve`, which serves the page and its API from this machine."""

import logging
import os
import re
import secrets
import socket
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from ipaddress import ip_address
from pathlib import Path

import uvicorn
from fastapi import APIRouter, FastAPI
from fastapi.responses import FileResponse

from kibitz._core import VERSION
from kibitz.analysis.judging.panel import panel_of
from kibitz.errors import KibitzError, NotFoundError, check_choice
from kibitz.files import StrPath
from kibitz.games import GAMES
from kibitz.language import LANGUAGES, phrase
from kibitz.library import space, trash
from kibitz.library.counts import recount_imports
from kibitz.library.jobs import UPLOADS, Jobs
from kibitz.library.store import Library, open_library
from kibitz.model.model import ModelLike
from kibitz.protocols.dialects import UCI
from kibitz.protocols.players import PlayerLike, model_of
from kibitz.reports.pages import STATIC
from kibitz.web.guard import Guard
from kibitz.web.jobs.work import JobWorker
from kibitz.web.messages.errors import explain_errors
from kibitz.web.model_store import ModelStore
from kibitz.web.routes import (
    analysing,
    browsing,
    coaching,
    deleting,
    playing,
    positions,
    practising,
    solving,
    starting,
    trying,
)
from kibitz.web.uploads import Uploads

log = logging.getLogger(__name__)

_DEFAULT_PORT = 8640
_PORTS_TRIED = 20
#: The types are listed here because a system's own table may call a script plain text.
_MEDIA_TYPES = {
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
    language: str | None = None,
) -> None:
    """Serve kibitz's browser page and its HTTP API until Ctrl-C.

    Args:
        models: Models to offer besides the bundled ones and those in `folder`.
        port: The port to listen on. By default it is the first free one from 8640.
        host: The address to listen on. If other machines can reach it, every request needs the
            token in the address that is logged. KIBITZ_TOKEN can set that token.
        judges: Players that review games in place of kibitz's own search. An outside engine judges
            chess, unless its text begins with another game, as in "shogi=cmd:fairy-stockfish".
        folder: Where the browser app keeps its library and the models that are trained on it.
        browser: Whether to open the app in a browser.
        language: "en" or "ja". By default it is the browser's.

    Raises:
        KibitzError: The port, the library, a model or a judge cannot be used.
    """
    check_choice("language", language or "en", LANGUAGES)
    with _listening(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        token = None if ip_address(bound).is_loopback else _token()
        with application(models, host, judges, Path(folder), token, language) as app:
            is_any = ip_address(bound).is_unspecified
            name, rest = f"[{host}]" if ":" in host else host, f"?token={token}" if token else ""
            shown = socket.gethostname() if is_any else name
            log.info(f"kibitz is at http://{shown}:{port}/{rest}  Ctrl-C stops it.")
            if browser:
                webbrowser.open(f"http://{'localhost' if is_any else name}:{port}/{rest}")
            config = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none")
            with suppress(KeyboardInterrupt):
                uvicorn.Server(config).run([listener])


def _token() -> str:
    token = os.environ.get("KIBITZ_TOKEN") or secrets.token_urlsafe(18)
    if not re.fullmatch(r"[A-Za-z0-9_-]{16,200}", token):
        raise KibitzError("KIBITZ_TOKEN must be 16 to 200 letters, digits, _ and -.")
    return token


@contextmanager
def application(
    models: Sequence[ModelLike],
    host: str,
    judges: Sequence[PlayerLike],
    folder: Path,
    token: str | None = None,
    language: str | None = None,
) -> Iterator[FastAPI]:
    """Open the library and yield the application. Its jobs are stopped when the block ends."""
    with open_library(folder.absolute()) as library, ExitStack() as stack:
        trash.purge_expired(library)
        space.prepare(library)
        recount_imports(library)
        store, uploads = ModelStore(models, library), Uploads(stack, library.folder / UPLOADS)
        by_game = dict(_checked_judge(judge, store) for judge in judges)
        jobs = Jobs(library, JobWorker(library, store, uploads, by_game).run)
        # FastAPI's own pages of documentation load scripts from the internet.
        app = FastAPI(
            title="kibitz",
            version=VERSION,
            docs_url=None,
            redoc_url=None,
            openapi_url="/api/openapi.json",
        )
        app.state.language = language
        app.add_middleware(Guard, host=host, token=token)
        for router in api_routers(library, store, uploads, jobs):
            app.include_router(router, prefix="/api")
        _add_files(app)
        explain_errors(app, uploads)
        try:
            yield app
        finally:
            jobs.close()


def api_routers(
    library: Library, store: ModelStore, uploads: Uploads, jobs: Jobs
) -> list[APIRouter]:
    """Return the routes under /api, with one router for each module of `routes`."""
    return [
        positions.routes(store),
        playing.routes(library, store),
        analysing.routes(library),
        solving.routes(library, store),
        practising.routes(library, store, jobs),
        trying.routes(store),
        starting.routes(library, store, uploads, jobs),
        browsing.routes(library, store, uploads, jobs),
        coaching.routes(library),
        deleting.routes(library, store, jobs),
    ]


def _checked_judge(judge: PlayerLike, store: ModelStore) -> tuple[str, PlayerLike]:
    """Return a judge's game and the judge, after starting it once so that a fault shows early."""
    game, _, rest = str(judge).partition("=")
    if game in GAMES:
        judge = rest
    else:
        game = model.game if (model := model_of(judge)) else UCI.game
    with panel_of(judge, store.model(game), GAMES[game].board()):
        return game, judge


def _add_files(app: FastAPI) -> None:
    files = {
        x.relative_to(STATIC).as_posix(): x for x in STATIC.rglob("*") if x.suffix in _MEDIA_TYPES
    }

    @app.get("/{name:path}", include_in_schema=False)
    async def file(name: str) -> FileResponse:
        if (name := name or "index.html") not in files:
            raise NotFoundError(phrase("There is no such page."))
        return FileResponse(files[name], media_type=_MEDIA_TYPES[files[name].suffix])


def _listening(host: str, port: int | None) -> socket.socket:
    """Open the server's socket.

    With no `port`, take the first free one from the default, so that bookmarks keep working.
    """
    if port is not None and not 0 <= port <= 65535:
        raise KibitzError("--port must be from 0 to 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for number in range(_DEFAULT_PORT, _DEFAULT_PORT + _PORTS_TRIED) if port is None else [port]:
        try:
            return socket.create_server((host, number), family=family)
        except OSError as error:
            cause = error
    raise KibitzError(
        f"Cannot listen on {host}, port {number}: {cause.strerror}. Try another --port or --host."
    )
