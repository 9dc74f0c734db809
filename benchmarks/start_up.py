"""Times `kibitz train` on a tiny corpus, start to finish, against another install of kibitz.

uv run benchmarks/start_up.py OTHER_PYTHON
"""

import argparse
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import kibitz

GAMES = 30
TURNS = 5


def seconds(python: str, records: Path) -> float:
    command = [python, "-m", "kibitz", "train", records, "-o", records.with_suffix(".kibitz")]
    began = time.perf_counter()
    subprocess.run([*command, "--device", "cpu"], check=True, capture_output=True)
    return time.perf_counter() - began


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other_python", help="an interpreter that imports the other kibitz")
    pythons = parser.parse_args().other_python, sys.executable
    with TemporaryDirectory() as folder:
        demo = "demo:chess"
        kibitz.write(islice(kibitz.read(str(demo)), GAMES), records := Path(folder, "games.pgn"))
        turns = [[seconds(python, records) for python in pythons] for _ in range(TURNS)]
    other, this = map(median, zip(*turns, strict=True))
    print(f"{GAMES} games take {this:.1f} s against {other:.1f} s: {this / other:.2f}")
