"""The `demo` command, which trains and tries a small model on built-in games."""

import sys
from itertools import count
from pathlib import Path

import kibitz
from kibitz.cli import score_views, terminal, views
from kibitz.cli.training import showing_progress
from kibitz.games import game_named

_MATCH_GAMES = 20


def demo(*, game: str = "shogi", minutes: float = 1.25) -> None:
    """Train a small model on built-in games, and watch it beat a random mover.

    Example: kibitz demo --game chess

    Args:
        game: The game to learn: chess, shogi or gomoku.
        minutes: How many minutes to train for.
    """
    game_named(game)
    names = (Path(f"demo-{game}{f'-{number}' * (number > 1)}.kibitz") for number in count(1))
    output = next(name for name in names if not name.exists())
    terminal.show(
        f"1. Learning {game} from the games built into kibitz.\n"
        "   They are synthetic: kibitz's own models played them. Their moves are easier to\n"
        "   predict than people's, so expect other figures on real records.\n"
    )
    with showing_progress() as on_progress:
        model = kibitz.train(f"demo:{game}", output, minutes=minutes, on_progress=on_progress)
    if model.report.interrupted:
        terminal.show(f"Stopped early. The model so far is {output}.")
        sys.exit(terminal.INTERRUPTED)
    assert model.report.validation
    terminal.show(
        "\n2. " + score_views.evaluation("Held-out games", model.report.validation.as_dict())
    )

    result = kibitz.match(model, "random", games=_MATCH_GAMES)
    terminal.show(f"\n3. Against a random mover it {views.tally(result)}.")

    likeliest = model.predict().moves
    assert likeliest
    opening = likeliest[0].move
    suggestions = [
        [f"kibitz predict {output} --moves {opening}", "see what it expects"],
        [f"kibitz match {output} {output} -o games.jsonl", "let it play itself"],
        ["kibitz info my-games/", "see what your records hold"],
        ["kibitz train my-games/ -o my.kibitz", "learn from them"],
    ]
    terminal.show(f"\nThe model is saved as {output}. Try next (after `uv run` in a checkout):")
    terminal.show(terminal.aligned([[f"  {command}", f"# {why}"] for command, why in suggestions]))
