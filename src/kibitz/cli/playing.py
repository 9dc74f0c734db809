"""Commands in which a model plays."""

import sys
from pathlib import Path
from typing import Annotated

import kibitz
from kibitz.cli import terminal, views
from kibitz.cli.options import OUTPUT, Json, Rules, Seed, Size
from kibitz.protocols.players import own_player


def engine(player: str, /) -> None:
    """Run a model as an engine on standard input and output.

    The first command that the engine receives chooses the protocol: UCI for chess, USI for shogi,
    or Gomocup for gomoku.

    Example: kibitz engine chess,rating=1500

    Args:
        player: A model and any options, such as chess,rating=1500. `kibitz match --help` describes
            the form.
    """
    own_player(player, is_limited=True)
    print("Waiting for uci, usi or START. For a GUI, see kibitz launcher.", file=sys.stderr)
    kibitz.run_engine(player)


def launcher(player: str, /, *, output: Annotated[Path, OUTPUT]) -> None:
    """Write a small program that runs a model as an engine, for a GUI to start.

    Example: kibitz launcher my.kibitz,rating=1500 -o my-engine

    Args:
        player: A model and any options, such as chess,rating=1500. `kibitz match --help` describes
            the form.
        output: The program to write. For the gomoku GUI Piskvork, its name must begin with pbrain-.
    """
    path = kibitz.write_launcher(player, output)
    terminal.show(f"Wrote {path.absolute()}. Add it to your GUI as an engine.")


def match(
    first: str,
    second: str,
    /,
    *,
    games: int = 100,
    game: str | None = None,
    rules: Rules = None,
    size: Size = None,
    start: str | None = None,
    movetime: float | None = None,
    nodes: int | None = None,
    clock: float | None = None,
    increment: float = 0,
    byoyomi: float = 0,
    margin: float = 0.05,
    openings: list[str] | None = None,
    opening_plies: int | None = None,
    sprt: str | None = None,
    adjudicate: bool = False,
    parallel: int | None = None,
    seed: Seed = 0,
    output: Annotated[Path | None, OUTPUT] = None,
    json: Json = False,
) -> None:
    """Play a match between two players, and estimate their difference in Elo.

    A player is the word random, a model, or an outside engine. Write a model as
    `MODEL[,key=value...]`, with options such as rating=1500, level=3, nodes=200, temperature=1 and
    mode=policy. Write a UCI, USI or Gomocup engine as `cmd:COMMAND[,Option=value...]`.

    A model searches ahead if it is given a time limit or --nodes. Ctrl-C ends the match and keeps
    the games so far.

    Example: kibitz match chess "cmd:stockfish,Skill Level=3" --movetime 0.1 -o games.pgn

    Args:
        first: The player whose wins and losses are reported.
        second: The opponent.
        games: The number of games. The players swap colours after each game.
        game: The game: chess, shogi or gomoku, if neither player is a model.
        start: The position that every game starts from: a FEN, an SFEN, or a shogi handicap such as
            bishop, two-piece or 角落ち.
        movetime: The seconds for each move. With no limit at all, an outside engine gets 0.1
            seconds.
        nodes: How many positions to search for each move, unless the player has its own nodes
            option.
        clock: The seconds for each side's whole game.
        increment: The seconds that are added to the clock after each move.
        byoyomi: The seconds for each move once the clock has run out.
        margin: The seconds by which a player may overstep the clock without losing.
        openings: Records whose openings the games begin with. By default, a model draws the
            openings at random.
        opening_plies: The length of each opening. By default it is 6 plies, or 0 if a player varies
            its own moves. By default a record in --openings that has no result is used whole.
        sprt: Two Elo differences, such as 0,20. The match stops as soon as a sequential probability
            ratio test shows which of the two is nearer the truth.
        adjudicate: End a game early once both players judge it to be won, or to be a dead draw.
        parallel: How many games to play at a time. By default, as many as the cores allow.
        output: Save the games as .jsonl, .pgn, .kif, .csa or .sgf.
    """
    with terminal.progress_bar() as update:
        result = kibitz.match(
            first,
            second,
            games=games,
            game=game,
            rules=rules,
            size=size,
            movetime=movetime,
            nodes=nodes,
            clock=clock,
            increment=increment,
            byoyomi=byoyomi,
            margin=margin,
            openings=openings,
            opening_plies=opening_plies,
            sprt=sprt,
            adjudicate=adjudicate,
            parallel=parallel,
            start=start,
            seed=seed,
            output=output,
            on_progress=lambda so_far: update(so_far.games / games, views.running_score(so_far)),
        )
    if json:
        terminal.show_json(result.as_dict())
    else:
        terminal.show(f"{first} {views.match(result)}")
    if result.interrupted:
        sys.exit(terminal.INTERRUPTED)
    if output:
        terminal.confirm_saved(output)
