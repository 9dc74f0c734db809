"""The `serve` command."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

import kibitz


def serve(
    *models: str,
    port: int | None = None,
    host: str = "127.0.0.1",
    judge: list[str] | None = None,
    folder: Path = Path("kibitz-models"),
    language: Literal["en", "ja"] | None = None,
    no_browser: Annotated[bool, Parameter(show_default=False)] = False,
) -> None:
    """Play, review, solve puzzles, scout and train in the browser.

    Example: kibitz serve me.kibitz --judge cmd:stockfish

    Args:
        models: The .kibitz files to offer besides the bundled models.
        port: The port to listen on. By default, the first free one from 8640.
        host: The address to listen on. If other machines can reach it, every request needs the
            token that the command prints.
        judge: An engine that reviews chess games in place of kibitz's own search, such as
            cmd:stockfish. For another game, put that game's name first, as in shogi=cmd:ENGINE.
        folder: The folder that keeps your games, reports and puzzles, and the models that you train
            in the browser.
        language: The app's language. By default, the browser's.
        no_browser: Do not open the app in a browser.
    """
    kibitz.serve(
        models,
        port=port,
        host=host,
        judges=judge or (),
        folder=folder,
        browser=not no_browser,
        language=language,
    )
