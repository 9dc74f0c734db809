"""Commands that use a trained model."""

from pathlib import Path
from typing import Annotated

import kibitz
from kibitz.cli import score_views, terminal, views
from kibitz.cli.options import OUTPUT, FilterFlags, Json, Records, Rules, Size


def predict(
    model: str,
    /,
    *,
    moves: str = "",
    start: str | None = None,
    rating: str | None = None,
    time_control: str | None = None,
    clock: float | None = None,
    opponent: str | None = None,
    rules: Rules = None,
    size: Size = None,
    top: int = 5,
    json: Json = False,
) -> None:
    """Show the likeliest moves in a position, and who is likely to win.

    Example: kibitz predict chess --moves "1. e4 c5" --rating 1500

    Args:
        model: A .kibitz file, or a bundled model: chess, shogi or gomoku.
        moves: The moves so far, as people write them (1. e4 c5) or as engines do (e2e4 c7c5).
            Gomoku moves are points such as h8.
        start: The position that the moves start from, as FEN (chess) or SFEN (shogi). By default,
            the usual starting position.
        rating: The rating of the player to imitate, such as 1500 or fide:2400. In shogi it can also
            be a rank such as 3kyu, or amateur.
        time_control: The game's time control in seconds, such as 180+2.
        clock: The seconds that the player to move has left.
        opponent: The other player's rating.
        top: How many moves to show. --json gives them all.
    """
    loaded = kibitz.load(model)
    prediction = loaded.predict(
        moves,
        start=start,
        rating=rating,
        rules=rules,
        size=size,
        time_control=time_control,
        clock=clock,
        opponent=opponent,
    )
    if json:
        return terminal.show_json(prediction.as_dict())
    board = loaded.board(moves, start, rules, size)
    return terminal.show(views.prediction(board, prediction, max(top, 1)))


def evaluate(
    model: str,
    /,
    *records: Records,
    rating: str | None = None,
    against: str | None = None,
    per_position: Path | None = None,
    json: Json = False,
    filters: FilterFlags = None,
) -> None:
    """Measure how well a model predicts the moves and the winners of some games.

    Example: kibitz eval my.kibitz test.pgn --min-ply 10 --ratings 1400-1699 --no-bullet

    Args:
        model: A .kibitz file, or a bundled model: chess, shogi or gomoku.
        rating: Treat every player as having this rating, in place of their true one.
        against: A second model, which is scored on the same positions for comparison.
        per_position: Write a CSV file that has the prediction for each position.
    """
    with terminal.progress_bar() as update:
        scores = kibitz.evaluate(
            model,
            records,
            filters=filters,
            rating=rating,
            per_position=per_position,
            against=against,
            on_progress=lambda done: update(done, "scored"),
        ).as_dict()
    if json:
        terminal.show_json(scores)
    else:
        terminal.show(score_views.breakdown(scores, against))


def export(model: str, /, *, output: Annotated[Path, OUTPUT]) -> None:
    """Write a model's network as an ONNX file, which other programs can run.

    In Python, `Model.encode` turns positions into the inputs that the file takes.

    Example: kibitz export my.kibitz -o my.onnx

    Args:
        model: A .kibitz file, or a bundled model.
        output: The ONNX file to write.
    """
    kibitz.export(model, output)
    terminal.show(f"Saved {output}.")
