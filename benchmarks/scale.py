"""Two `torchrun` processes against one, a thread each; and the rates to plan large runs by.

uv run benchmarks/scale.py CORPUS [--samples N]
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import kibitz

TORCHRUN = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]


def prepare(records: Path, dataset: Path) -> None:
    began = time.process_time()
    made = kibitz.prepare(records, dataset)
    seconds, size = time.process_time() - began, sum(f.stat().st_size for f in dataset.iterdir())
    print(
        f"Preparing: {made.games / seconds:,.0f} games a CPU-second. A game has "
        f"{made.positions / made.games:.0f} positions, and takes {size / made.games:.0f} bytes."
    )


def train(dataset: Path, samples: int, processes: int) -> tuple[float, float]:
    """Samples a second, and the log loss on validation. The network is the bundled one's size."""
    starter = [*TORCHRUN, f"--nproc-per-node={processes}"] if processes > 1 else []
    command = [
        sys.executable, *starter, "-m", "kibitz", "train", dataset, "-o", f"{dataset}.kibitz",
        "--samples", str(samples), "--blocks", "3", "--channels", "48", "--threads", "1",
        "--checks", "1", "--device", "cpu", "--json",
    ]  # fmt: skip
    report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return report["samples"] / report["seconds"], report["validation"]["log_loss"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--samples", type=int, default=200_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        prepare(options.corpus / "chess/train/lichess-*", dataset := Path(folder, "games"))
        (one, loss), (two, shared_loss) = (train(dataset, options.samples, n) for n in (1, 2))
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(
        f"One process: {one:,.0f} samples a second, log loss {loss:.4f}, {megabytes:,.0f} MB.\n"
        f"Two: {two / one:.2f}x as fast, loss {shared_loss:.4f} ({shared_loss / loss - 1:+.2%})."
    )
