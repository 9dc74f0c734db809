"""Commands that make games to learn from."""

from pathlib import Path
from typing import Annotated

import kibitz
from kibitz.cli import terminal, views
from kibitz.cli.options import OUTPUT, Json, Rules, Seed, Size
from kibitz.words import counted


def generate(
    player: str,
    /,
    *,
    output: Annotated[Path, OUTPUT],
    games: int | None = None,
    minutes: float | None = None,
    label: list[str] | None = None,
    game: str | None = None,
    rules: Rules = None,
    size: Size = None,
    movetime: float | None = None,
    nodes: int | None = None,
    lines: int = 4,
    openings: list[str] | None = None,
    opening_plies: int | None = None,
    parallel: int | None = None,
    ray: str | None = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Make training data in which an engine has scored every position.

    The engine, called the teacher, plays itself or goes through your games. Its scores and best
    moves are saved as a dataset for `kibitz train`.

    Ctrl-C keeps the games so far. The same command resumes a run that was stopped.

    Example: kibitz generate cmd:stockfish --nodes 5000 --label games.pgn --minutes 10 -o taught

    Args:
        player: The teacher: a model, or an outside engine such as cmd:stockfish. `kibitz match
            --help` describes the form.
        output: The folder to write the dataset to.
        games: Stop after this many games. Without --minutes, the default is 100, or all the games
            of --label.
        minutes: Begin no new game after this many minutes.
        label: Score the positions of these records, in place of playing new games.
        game: The game: chess, shogi or gomoku, if the player is not a model.
        movetime: The seconds for each move. With no limit at all, an outside engine gets 0.1
            seconds.
        nodes: How many positions to search for each move, unless the player has its own nodes
            option.
        lines: How many best moves to ask an outside engine for. 0 keeps only the scores.
        openings: Records whose openings the games begin with. By default, a model draws the
            openings at random.
        opening_plies: The length of each opening. By default it is 6 plies, but a record in
            --openings that has no result is used whole.
        parallel: How many workers play at a time. By default, one for each core.
        ray: Share the work among the machines of a Ray cluster. Give its address, or auto.
    """
    with terminal.progress_bar() as update:
        made = kibitz.generate(
            player,
            output,
            games=games,
            minutes=minutes,
            label=label,
            game=game,
            rules=rules,
            size=size,
            movetime=movetime,
            nodes=nodes,
            lines=lines,
            openings=openings,
            opening_plies=opening_plies,
            parallel=parallel,
            ray=ray,
            seed=seed,
            # The games that are under way still have to end.
            on_progress=lambda so_far: update(min(so_far.spent, 0.999), _amount(so_far)),
        )
    if json:
        terminal.show_json(made.as_dict())
    else:
        terminal.show(f"Wrote {made.output}: {_amount(made)}.")
    terminal.leave_if(made.interrupted)


def _amount(made: "kibitz.Generated") -> str:
    rate = made.positions / max(made.seconds, 0.01)
    return f"{counted(made.games, 'game')}, {made.positions:,} positions, {rate:,.0f} a second"


def improve(
    model: str | None = None,
    /,
    *,
    output: Annotated[Path, OUTPUT],
    minutes: float,
    game: str | None = None,
    rules: Rules = None,
    size: Size = None,
    arch: str | None = None,
    nodes: int | None = None,
    curves: Path | None = None,
    parallel: int | None = None,
    ray: str | None = None,
    device: str = "auto",
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Make a model stronger by self-play, or learn a game from nothing.

    The same command resumes a run that was stopped.

    Example: kibitz improve --game gomoku --size 9 --minutes 15 -o nine.kibitz --curves elo.png

    Args:
        model: The model to start from. Leave it out and give --game to learn from nothing.
        output: The model file to write. If no new network proves stronger than MODEL, the file is a
            copy of MODEL.
        minutes: How many minutes the whole run takes.
        game: The game: chess, shogi or gomoku, if there is no model.
        arch: The kind of network, if there is no model: default (an imitator's network) or nnue (an
            evaluator).
        nodes: How many positions to search for each move. The default is 16, or 300 for nnue.
        curves: Write the gain in Elo over time to a .png, .svg, .pdf or .csv file.
        parallel: How many workers play at a time. By default, one for each core.
        ray: Share the self-play among the machines of a Ray cluster. Give its address, or auto.
        device: Where to train: auto, cpu, cuda or mps.
    """
    with terminal.progress_bar() as update:
        made = kibitz.improve(
            model,
            output,
            minutes=minutes,
            game=game,
            rules=rules,
            size=size,
            arch=arch,
            nodes=nodes,
            curves=curves,
            parallel=parallel,
            ray=ray,
            device=device,
            seed=seed,
            on_progress=lambda spent: update(min(spent, 0.999), f"of {minutes:g} minutes"),
        )
    if json:
        terminal.show_json(made.as_dict())
    elif not made.is_unchanged:
        games = counted(sum(each.games for each in made.rounds), "game")
        terminal.show(f"Saved {made.output}, after {games}{_gain(made.rounds[-1])}.")
    else:
        terminal.show(f"No new network proved stronger, so {made.output} is a copy of {model}.")
        if gain := _gain(made.rounds[-1]):
            terminal.show(f"The best one fell short{gain}. More --minutes may help.")
    terminal.leave_if(made.interrupted)


def _gain(last: "kibitz.Round") -> str:
    if not last.elo_games:
        return ""
    interval = views.elo_interval(last.elo_low, last.elo_high, last.elo_games)
    return (
        f": Elo {last.elo:+.0f} over the first network ({interval} with 95% confidence), "
        f"in a fresh match of {last.elo_games} games"
    )
