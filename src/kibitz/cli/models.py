"""Commands that use a trained model."""

from pathlib import Path
from typing import Annotated

import kibitz
from kibitz.cli import terminal, views
from kibitz.cli.options import OUTPUT, FilterFlags, Json, Records, Rules, Seed, Size


def predict(
    model: str,
    /,
    *,
    moves: str = "",
    start: str | None = None,
    rating: str | None = None,
    rules: Rules = None,
    size: Size = None,
    top: int = 5,
    json: Json = False,
) -> None:
    """Show the likeliest moves in a position, and who is likely to win.

    Example: kibitz predict chess --moves "1. e4 c5" --rating 1500

    Args:
        model: A .kibitz file, or a bundled model: chess, shogi or gomoku.
        moves: The moves so far, as UCI, USI or points, or in the game's usual notation.
        start: A FEN or SFEN that the moves start from.
        rating: Predict a player of this rating: 1500, or fide:2400 for that scale.
        top: How many moves to show. JSON has them all.
    """
    loaded = kibitz.load(model)
    prediction = loaded.predict(moves, start=start, rating=rating, rules=rules, size=size)
    if json:
        return terminal.show_json(prediction.as_dict())
    board = loaded.board(moves, start, rules, size)
    return terminal.show(views.prediction(board, prediction, max(top, 1)))


def evaluate(
    model: str,
    /,
    *records: Records,
    per_position: Path | None = None,
    json: Json = False,
    filters: FilterFlags = None,
) -> None:
    """Score a model's predictions on game records.

    Example: kibitz eval my.kibitz test.pgn --min-ply 10 --ratings 1400-1699 --no-bullet

    Args:
        model: A .kibitz file, or a bundled model: chess, shogi or gomoku.
        per_position: Write a CSV file with a row for each position.
    """
    scores = kibitz.evaluate(model, records, filters=filters, per_position=per_position).as_dict()
    if json:
        terminal.show_json(scores)
    else:
        terminal.show(views.evaluation("Scored", scores))


def match(
    first: str,
    second: str,
    /,
    *,
    games: int = 100,
    game: str | None = None,
    rules: Rules = None,
    size: Size = None,
    movetime: float | None = None,
    seed: Seed = 0,
    output: Annotated[Path | None, OUTPUT] = None,
    json: Json = False,
) -> None:
    """Play two players against each other.

    Example: kibitz match my.kibitz,temperature=0.5 random --games 100

    Args:
        first: random; MODEL[,key=value...] with mode=policy|value, temperature=T, depth=D, rank=N,
            top=K, goal=win|lose or rating=R; or cmd:COMMAND[,Option=value...] for a UCI engine.
            The result is this player's.
        second: The opponent, likewise.
        games: How many games. Colours swap after each.
        game: chess, shogi or gomoku, if neither player is a model.
        movetime: Seconds a move for outside engines. By default 0.1, or as long as nodes=N takes.
        output: Save the games as .jsonl, .pgn, .kif, .csa or .sgf.
    """
    with terminal.progress_bar() as update:
        result = kibitz.match(
            first, second, games=games, game=game, rules=rules, size=size, movetime=movetime,
            seed=seed, output=output,
            on_progress=lambda so_far: update(so_far.games / games, views.tally(so_far)),
        )  # fmt: skip
    if json:
        terminal.show_json(result.as_dict())
    else:
        terminal.show(f"{first} {views.match(result)}")
