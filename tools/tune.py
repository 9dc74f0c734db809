"""Tunes the numbers that steer the alpha-beta search, by games that the core plays against itself.

uv run tools/tune.py CORPUS GAME [--pairs N] [--nodes N] [--only NAME...]
uv run tools/tune.py CORPUS GAME --test [NAME=VALUE...] [--evaluator FILE] [--sprt LOW,HIGH]

The method is SPSA (simultaneous perturbation stochastic approximation). For each pair of games,
every parameter is nudged up for one engine and down for the other, or the other way round, at
random. All the parameters then move a little towards the winner's values.

Tuning prints its values as the arguments of `--test`, which plays them against the built-in ones
from other openings. With `--sprt`, that match is a sequential probability ratio test, which ends as
soon as it is decided. If the values pass, copy them into core/src/search/alphabeta/parameters.rs.
`--evaluator` tests a new network against the bundled one in the same way.
"""

import argparse
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import kibitz
from kibitz._core import AlphaBeta, Board, Network
from kibitz.arena.elo import elo, mean_interval
from kibitz.arena.sprt import Sprt
from kibitz.games import GAMES
from kibitz.machine import usable_cores
from kibitz.play.quick_search import QuickSearch

#: For each game, the training records that the openings come from, and the range of their lengths.
OPENINGS = {
    "chess": ("lichess-league.*", 8, 24),
    "shogi": ("pro-shogidb2-*", 16, 44),
    "gomoku": ("gomocup-*", 5, 14),
}
#: An opening is used only if a quick search puts it within this many log-odds of level.
_LEVEL = 0.7
#: A parameter is nudged by this share of its first value. One that is 0 is not used by the game.
_NUDGE = 0.3
#: These parameters have so large an effect that they get a smaller share.
_NUDGES = {"null_move_reduction": 0.15, "reduction_growth": 0.15}
#: If one engine wins both games, the parameters move this share of a nudge divided by the square
#: root of the number of pairs. Chance alone then moves them by about half a nudge in a whole run.
_STEP = 0.6
_MEGABYTES = 2

Values = dict[str, int]
Side = tuple[Network, Values]


def openings(corpus: Path, game: str, seed: int) -> Iterator[Board]:
    """Yield level positions from the training records, without end."""
    (pattern, shortest, longest), search = OPENINGS[game], QuickSearch(game)
    records = list(kibitz.read(list((corpus / game / "train").glob(pattern))))
    random = np.random.default_rng(seed)
    while True:
        record, plies = records[random.integers(len(records))], random.integers(shortest, longest)
        board = GAMES[game].board(record.moves[:plies], record.start, record.rules, record.size)
        if not board.outcome() and abs(search.best(board, nodes=2000).log_odds) < _LEVEL:
            yield board


@dataclass
class Games:
    """The conditions of some pairs of games. The engines swap colours within each pair."""

    openings: Iterator[Board]
    pairs: int
    nodes: int
    threads: int

    def _points(self, opening: Board, sides: tuple[Side, Side]) -> int:
        """Play one pair, and return the first side's score in half points, from 0 to 4."""
        engines, points = [AlphaBeta(network, _MEGABYTES, 1) for network, _ in sides], 2
        for engine, (_, values) in zip(engines, sides, strict=True):
            engine.set_parameters(values)
        for sign in (1, -1):
            opener, other = engines[::sign]
            _, (winner, _) = opener.play(
                opening.copy(),
                [],
                nodes=self.nodes,
                first_scored=0,
                move_limit=GAMES[opening.game].move_limit,
                varied_plies=0,
                seed=0,
                opponent=other,
            )
            points += 0 if winner == "draw" else sign if winner == opening.turn else -sign
        return points

    def play(
        self, sides: Callable[[], tuple[Side, Side]]
    ) -> Iterator[tuple[int, tuple[Side, Side]]]:
        """Yield each pair's points with its sides. `sides` is called as each pair begins."""
        lock = threading.Lock()

        def pair(_: int) -> tuple[int, tuple[Side, Side]]:
            with lock:
                opening, chosen = next(self.openings), sides()
            return self._points(opening, chosen), chosen

        pool = ThreadPoolExecutor(self.threads)
        try:
            yield from pool.map(pair, range(self.pairs))
        finally:
            pool.shutdown(cancel_futures=True)


def tune(games: Games, network: Network, start: Values, seed: int) -> Iterator[Values]:
    """Yield the parameters' values after each pair of games."""
    names, values = list(start), np.array(list(start.values()), float)
    nudges = np.maximum(values * [_NUDGES.get(name, _NUDGE) for name in names], 1)
    random = np.random.default_rng(seed)

    def rounded(numbers: np.ndarray) -> Values:
        return dict(zip(names, numbers.clip(0).round().astype(int).tolist(), strict=True))

    def sides() -> tuple[Side, Side]:
        change = nudges * random.choice([-1, 1], len(names))
        return (network, rounded(values + change)), (network, rounded(values - change))

    for points, ((_, first), (_, second)) in games.play(sides):
        directions = np.sign([first[name] - second[name] for name in names])
        values += _STEP / games.pairs**0.5 * (points - 2) / 2 * directions * nudges
        values.clip(0, out=values)
        yield rounded(values)


def test(games: Games, new: Side, old: Side, sprt: Sprt | None) -> str:
    """Play `new` against `old` until the test or the pairs end, and describe the result."""
    counts = np.zeros(5)
    for points, _ in games.play(lambda: (new, old)):
        counts[points] += 1
        if sprt:
            sprt.update(counts)
            if sprt.verdict:
                break
    played, score = 2 * int(counts.sum()), np.average(np.linspace(0, 1, 5), weights=counts)
    mean, low, high = (elo(each, played) for each in (score, *mean_interval(counts)))
    result = (
        f"{played:,} games at {games.nodes:,} nodes: {mean:+.0f} Elo ({low:+.0f} to {high:+.0f})."
    )
    if sprt:
        result += (
            f" SPRT {sprt.low:g},{sprt.high:g}: {sprt.verdict or 'undecided'} (LLR {sprt.llr:.2f})."
        )
    return result


def _values(settings: list[str]) -> Values:
    return {name: int(value) for name, value in (each.split("=") for each in settings)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("game", choices=OPENINGS)
    parser.add_argument("--pairs", type=int, default=5000, help="the most pairs of games to play")
    parser.add_argument("--nodes", type=int, default=5000, help="the nodes for each move")
    parser.add_argument("--only", nargs="+", help="the parameters to tune, by default all")
    parser.add_argument("--test", nargs="*", metavar="NAME=VALUE", help="the values to test")
    parser.add_argument("--evaluator", help="the model to test, by default the bundled one")
    parser.add_argument("--sprt", type=Sprt.of, help="the Elo gains to tell apart, such as 0,10")
    parser.add_argument("--threads", type=int, default=usable_cores())
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    network = kibitz.load(f"{options.game}-nnue").evaluator.network
    is_test = options.test is not None
    # A test never has the openings of the tuning run with the same seed.
    drawn = openings(options.corpus, options.game, 2 * options.seed + is_test)
    games = Games(drawn, options.pairs, options.nodes, options.threads)
    if is_test:
        new = kibitz.load(options.evaluator).evaluator.network if options.evaluator else network
        print(test(games, (new, _values(options.test)), (network, {}), options.sprt))
        return
    built_in = dict(AlphaBeta(network, _MEGABYTES, 1).parameters())
    start = {name: built_in[name] for name in options.only or built_in if built_in[name]}
    for done, values in enumerate(tune(games, network, start, options.seed), 1):
        if done % max(options.pairs // 10, 1) == 0 or done == options.pairs:
            settings = " ".join(f"{name}={value}" for name, value in values.items())
            print(f"After {done:,} pairs: {settings}", flush=True)


if __name__ == "__main__":
    main()
