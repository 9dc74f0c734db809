"""Measures the bundled evaluators against other engines, on one thread, from paired openings.

uv run benchmarks/evaluators.py CORPUS [PART...] [--games N] [--rapfi PATH] [--yaneuraou PATH]

The seed is 0. Debian's `stockfish` must be on the PATH. Nothing else should be running.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from statistics import harmonic_mean

import numpy as np
import torch
from reviews import share

import kibitz
from kibitz._core import Samples
from kibitz.arena import openings
from kibitz.cli import views
from kibitz.data.positions import games_for_core
from kibitz.data.preparing import as_dataset
from kibitz.games import GAMES
from kibitz.machine import usable_cores
from kibitz.play.turn import Limits, Turn
from kibitz.protocols.players import opened, own_player
from kibitz.records.record import record_of, start_board
from kibitz.training.devices import using_threads

sys.path.append(str(Path(__file__).parents[1] / "tools"))
from teacher_networks import Stockfish

MOVETIME = 0.1
RULES = {"gomoku": "freestyle"}
#: The speed of search is measured on positions from the middle of these games.
POSITIONS = {
    "chess": "chess/train/lichess-2026-strong.tar.xz",
    "shogi": "shogi/train/pro-2019-csa.tar.xz",
    "gomoku": "gomoku/train/gomocup-2024-freestyle15-psq.tar.xz",
}
LABELLED_GAMES = 300
SCORED = "chess/train/lichess-rapid-evals*"
#: An opening is level if Rapfi scores it within this, in its own units and at the match's time.
LEVEL_SCORE = 100
YANEURAOU_OPTIONS = "Threads=1,BookFile=no_book,NetworkDelay=0,NetworkDelay2=0,USI_Hash=32"
#: The shogi match begins with those of these openings that have `SHOGI_OPENING_PLIES` plies.
SHOGI_OPENINGS, SHOGI_OPENING_PLIES = "shogi/openings-sfen.tar.xz", 24
#: The best move after this many nodes is compared with the move played in these positions.
FLOODGATE, FLOODGATE_NODES = "shogi/test-floodgate", 100_000


def stockfish_speed() -> int:
    done = subprocess.run(["stockfish", "bench"], capture_output=True, text=True, check=True)
    return int(re.search(r"Nodes/second\D+(\d+)", done.stderr)[1])


def yaneuraou_speed(program: Path) -> int:
    """Return the nodes a second of YaneuraOu's own benchmark, on one thread."""
    commands = "setoption name BookFile value no_book\nbench 32 1 2000000 default nodes\nquit\n"
    done = subprocess.run(
        [program], input=commands, cwd=program.parent, capture_output=True, text=True, check=True
    )
    return int(re.search(r"Nodes/second\D+(\d+)", done.stdout + done.stderr)[1])


def _samples_a_second(dataset: Path, **options: object) -> float:
    """Return the speed of training, leaving out the last step because it includes a check."""
    steps = []
    kibitz.train(
        dataset,
        minutes=0.5,
        threads=1,
        checks=1,
        **options,
        on_progress=lambda progress: steps.append((progress.samples, time.process_time())),
    )
    samples, seconds = np.subtract(steps[-2], steps[0])
    return samples / seconds


@dataclass
class Benchmark:
    corpus: Path
    games: int
    rapfi_program: str | None
    yaneuraou_program: Path | None

    def _play(self, game: str, first: str, second: str, **options: object) -> None:
        usual = {"games": self.games, "movetime": MOVETIME, "rules": RULES.get(game)}
        usual |= {} if "openings" in options else {"opening_plies": 8}
        result = kibitz.match(first, second, game=game, **usual | options)
        print(f"{first} against {second}: {views.match(result)}", flush=True)

    def speed(self) -> None:
        """Compare nodes per second with Stockfish's.

        The engines take turns, since a shared machine's speed drifts by a third within a minute.
        """
        players = {game: own_player(f"{game}-nnue") for game in POSITIONS}
        games = {game: kibitz.read(self.corpus / each) for game, each in POSITIONS.items()}
        peer, spent = [], {game: np.zeros(2) for game in POSITIONS}
        for _ in range(6):
            peer.append(stockfish_speed())
            for game, player in players.items():
                for each in islice(games[game], 5):
                    board = GAMES[game].board(each.moves[: len(each.moves) // 2], rules=each.rules)
                    turn = Turn(board, Limits(nodes=300_000))
                    spent[game] += player.think(turn, np.random.default_rng(0)).nodes, turn.elapsed
        print(
            f"Stockfish: {harmonic_mean(peer):,.0f} nodes a second, {min(peer):,} to {max(peer):,}"
        )
        for game, (nodes, seconds) in spent.items():
            own = nodes / seconds
            print(f"{game}-nnue: {own:,.0f}, {own / harmonic_mean(peer):.2f}x", flush=True)

    def training(self) -> None:
        """Compare the speed of training with the default network's, without reading and saving."""
        with tempfile.TemporaryDirectory() as folder:
            kibitz.prepare(list(self.corpus.glob(SCORED)), dataset := Path(folder, "games"))
            own = _samples_a_second(dataset, arch="nnue")
            print(f"nnue: {own:,.0f} samples a CPU-second")
            for name, size in {"its own size": {}, "3 x 48": {"blocks": 3, "channels": 48}}.items():
                other = _samples_a_second(dataset, **size)
                print(f"default, at {name}: {other:,.0f}, {own / other:.0f}x", flush=True)

    def labelling(self) -> None:
        """Compare two ways of having Stockfish score positions: by its network, and through UCI."""
        games = list(islice(kibitz.read(self.corpus / POSITIONS["chess"]), LABELLED_GAMES))
        with tempfile.TemporaryDirectory() as folder:
            network, records = Path(folder, "stockfish.nnue"), Path(folder, "games.jsonl")
            subprocess.run(["stockfish", "export_net", network], capture_output=True, check=True)
            teacher, samples = Stockfish(network, torch.device("cpu")), Samples("chess")
            kibitz.write(games, records)
            with as_dataset(records, kibitz.Filters()) as dataset, using_threads(1):
                (table,) = dataset.read()
                began = time.perf_counter()
                setups, moves, lengths = games_for_core(table)
                samples.add_positions((setups, moves, lengths, np.ones(len(moves), bool)))
                own = len(teacher.log_odds(samples)) / (time.perf_counter() - began)
            began = time.perf_counter()
            kibitz.generate(
                "cmd:stockfish,depth=1", Path(folder, "scored"), label=records, parallel=1
            )
            other = len(moves) / (time.perf_counter() - began)
        print(f"Its network scores {own:,.0f} positions a second, {own / other:.0f}x UCI's")

    def stockfish(self) -> None:
        nodes = round(stockfish_speed() * MOVETIME)
        self._play("chess", "chess-nnue", f"cmd:stockfish,nodes={nodes}", adjudicate=True)

    def yaneuraou(self) -> None:
        """Play YaneuraOu, which is limited by nodes because it has a minimum thinking time."""
        if not (program := self.yaneuraou_program):
            print("No --yaneuraou was given, so shogi is not played.")
            return
        nodes = round(yaneuraou_speed(program) * MOVETIME)
        lines = kibitz.read(self.corpus / SHOGI_OPENINGS)
        with tempfile.TemporaryDirectory() as folder:
            chosen = (each for each in lines if len(each.moves) == SHOGI_OPENING_PLIES)
            kibitz.write(chosen, path := Path(folder, "openings.jsonl"))
            peer = f"cmd:{program},{YANEURAOU_OPTIONS},nodes={nodes}"
            self._play("shogi", "shogi-nnue", peer, openings=path, adjudicate=True, margin=1)

    def floodgate(self) -> None:
        """Count how often the best move is the one that a strong engine played."""
        records = list(kibitz.read(self.corpus / FLOODGATE))

        def hits(player: str, part: list[kibitz.Record]) -> list[bool]:
            random, found = np.random.default_rng(0), []
            with opened(player, GAMES["shogi"].board(), is_limited=True) as engine:
                for each in part:
                    turn = Turn(board := start_board(each), Limits(nodes=FLOODGATE_NODES))
                    found.append(engine.think(turn, random).move == board.parse(each.moves[0]))
            return found

        peers = [f"cmd:{each},{YANEURAOU_OPTIONS}" for each in [self.yaneuraou_program] if each]
        parts = [records[first :: usable_cores()] for first in range(usable_cores())]
        with ThreadPoolExecutor(len(parts)) as pool:
            for player in ("shogi-nnue", *peers):
                found = list(chain.from_iterable(pool.map(partial(hits, player), parts)))
                print(f"{player} finds the move played in {share(found)}", flush=True)

    def rapfi(self, rules: str = "freestyle") -> None:
        if not self.rapfi_program:
            print(f"No --rapfi was given, so {rules} is not played.")
            return
        with tempfile.TemporaryDirectory() as folder:
            level = islice(self._level_openings(rules), self.games // 2)
            kibitz.write(level, path := Path(folder, "openings.jsonl"))
            peer = f"cmd:{self.rapfi_program}"
            self._play("gomoku", "gomoku-nnue", peer, rules=rules, openings=path)

    def renju(self) -> None:
        self.rapfi("renju")

    def _level_openings(self, rules: str):
        gomoku, random = GAMES["gomoku"], np.random.default_rng(0)
        empty = gomoku.board(rules=rules)
        with opened(f"cmd:{self.rapfi_program}", empty, is_limited=True) as peer:
            for board in openings.sampled([None], empty, 6, random):
                turn = Turn(board, Limits(movetime=MOVETIME), on_thought=lambda _: None)
                thought = peer.think(turn, random)
                score = gomoku.centipawns(thought.lines[0].value)
                if thought.has_values and abs(score) <= LEVEL_SCORE:
                    yield record_of(board)

    def imitators(self) -> None:
        for game in GAMES:
            self._play(game, f"{game}-nnue", game)

    def threads(self) -> None:
        self._play("chess", "chess-nnue,threads=2", "chess-nnue", parallel=1, adjudicate=True)

    def five_minutes(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "five-minutes.kibitz")
            kibitz.train(list(self.corpus.glob(SCORED)), path, arch="nnue", minutes=5)
            self._play("chess", str(path), "chess")

    def clocks(self) -> None:
        """Count the forfeits through the protocols with no margin, beside Stockfish's."""
        engines = [(game, f"cmd:kibitz engine {game}-nnue") for game in GAMES]
        for games_a_core, games in ((1, self.games), (3, 5 * self.games)):
            print(f"Games to a core: {games_a_core}", flush=True)
            for game, engine in (*engines, ("chess", "cmd:stockfish")):
                self._play(
                    game,
                    engine,
                    f"{game}-nnue",
                    games=games,
                    movetime=None,
                    clock=0.5,
                    increment=0.005,
                    margin=0,
                    parallel=games_a_core * usable_cores(),
                )


if __name__ == "__main__":
    parts = [name for name in vars(Benchmark) if name[0] != "_"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("parts", nargs="*", default=parts, help=", ".join(parts))
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--rapfi", help="the path of Rapfi, with its classical weights")
    parser.add_argument(
        "--yaneuraou",
        type=lambda path: Path(path).resolve(),
        help="the path of YaneuraOu, with its K-P network",
    )
    options = parser.parse_args()
    benchmark = Benchmark(options.corpus, options.games, options.rapfi, options.yaneuraou)
    for part in options.parts:
        getattr(benchmark, part)()
