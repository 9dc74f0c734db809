"""Solves shogi mating problems with USI's `go mate`, beside cshogi's proof-number search.

uv run benchmarks/mates.py CORPUS [--every N]

cshogi also checks each line: every attacking move must be a legal check, and the last must mate.
Nothing else should be running.
"""

import argparse
import csv
import io
import tarfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import cshogi
import pyarrow as pa

from kibitz.protocols.dialects import USI
from kibitz.protocols.engine.universal import UniversalEngine

MILLISECONDS = 1000
#: cshogi's search has no clock, so it is limited by nodes.
PEER_NODES = 1_000_000


def problem_sets(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """Yield the name and the positions of each set of problems."""
    with tarfile.open(folder / "mates-nshogi.tar.xz") as archive:
        for name in sorted(each for each in archive.getnames() if each.endswith(".sfen")):
            yield Path(name).stem, archive.extractfile(name).read().decode().splitlines()
    text = pa.input_stream(folder / "tsume-tanuki.tsv.zst").read().decode()
    yield "tsume", [row["sfen"] for row in csv.DictReader(io.StringIO(text), delimiter="\t")]


def is_mating_line(position: str, moves: list[str]) -> bool:
    board = cshogi.Board(position)
    for ply, text in enumerate(moves):
        if text not in map(cshogi.move_to_usi, board.legal_moves):
            return False
        board.push_usi(text)
        if ply % 2 == 0 and not board.is_check():
            return False
    return len(moves) % 2 == 1 and board.is_game_over()


def measure(name: str, positions: list[str]) -> None:
    said, counts = [], Counter()
    engine, peer = UniversalEngine(USI, "shogi-nnue", said.append), cshogi.DfPn(nodes=PEER_NODES)
    engine.hear("usi")
    engine.hear("isready")
    for position in positions:
        began = time.perf_counter()
        engine.hear(f"position sfen {position}")
        engine.hear(f"go mate {MILLISECONDS}")
        engine.session.finish()
        if "bad SFEN" in said[-2]:
            counts["illegal"] += 1
            continue
        counts["seconds"] += time.perf_counter() - began

        board, began = cshogi.Board(position), time.perf_counter()
        peer_mates = peer.search(board)
        counts["peer seconds"] += time.perf_counter() - began
        counts["peer"] += peer_mates

        line = said[-1].split()[1:]
        if line[0] in ("nomate", "timeout"):
            counts[line[0]] += 1
            counts["denied"] += peer_mates and line[0] == "nomate"
        else:
            counts["solved" if is_mating_line(position, line) else "false"] += 1
            counts["unconfirmed"] += not peer_mates
    print(
        f"{name}, {len(positions):,} positions: {counts['illegal']} refused as illegal, "
        f"{counts['solved']:,} mates (cshogi {counts['peer']:,}), "
        f"{counts['nomate']:,} with none, {counts['timeout']} out of time. "
        f"{counts['false']} false lines, {counts['unconfirmed']} mates that cshogi does not find, "
        f"{counts['denied']} of its mates denied. {counts['seconds']:.2f} s (cshogi "
        f"{counts['peer seconds']:.2f} s).",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take one problem in this many")
    options = parser.parse_args()
    for name, positions in problem_sets(options.corpus / "shogi" / "problems"):
        measure(name, positions[:: options.every])
