"""Measures how fast `kibitz.train` runs on this machine's GPU. It takes about five minutes.

uv run benchmarks/devices.py [CORPUS] [--device cuda] [--only NAME]

Each network is trained for a few seconds on the GPU, and then on the CPU. If its steps are recorded
as a CUDA graph, it is also trained without that. Without a CORPUS it learns from the demo's games.
Please send us what it prints.
"""

import argparse
import logging
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import torch

import kibitz
from kibitz.machine import usable_cores
from kibitz.training.devices import choose_device
from kibitz.training.step.accelerator import AcceleratorStepper

#: For each network, its game and the arguments of `kibitz.train`.
NETWORKS: dict[str, tuple[str, dict[str, Any]]] = {
    "chess": ("chess", {"from_model": "chess", "batch_size": 2048}),
    "shogi": ("shogi", {"from_model": "shogi", "batch_size": 1024}),
    "gomoku": ("gomoku", {"from_model": "gomoku", "batch_size": 1024}),
    "resnet": ("shogi", {"arch": "resnet"}),
    "small-cnn": ("gomoku", {"arch": "small-cnn"}),
    "lstm": ("chess", {"arch": "lstm"}),
    "nnue": ("chess", {"arch": "nnue", "channels": 768}),
}
RECORDS = {"chess": "lichess-rapid-evals.*", "shogi": "pro-*", "gomoku": "human-98980*"}
WARM_UP_SECONDS = 2


class EnoughError(Exception):
    """Ends a run that has been timed, so that no time goes on saving and scoring it."""


def speed(records: Path, device: str, seconds: float, options: dict[str, Any]) -> float:
    """Return the samples a second of a run, once it has warmed up."""
    seen: list[kibitz.Progress] = []

    def watch(progress: kibitz.Progress) -> None:
        if progress.seconds > WARM_UP_SECONDS:
            seen.append(progress)
        if seen and progress.seconds > seen[0].seconds + seconds:
            raise EnoughError

    with suppress(EnoughError):
        kibitz.train(records, minutes=60, checks=1, device=device, on_progress=watch, **options)
    return (seen[-1].samples - seen[0].samples) / (seen[-1].seconds - seen[0].seconds)


def measure(name: str, records: Path, device: str) -> None:
    options = NETWORKS[name][1]
    on_cpu = speed(records, "cpu", 4, options)
    if device == "cpu":
        print(f"{name:10} {on_cpu:9,.0f} samples a second on the CPU", flush=True)
        return
    usual = speed(records, device, 10, options)
    line = f"{name:10} {usual:9,.0f} samples a second: {usual / on_cpu:.1f} times the CPU's"
    # The evaluator's steps are never recorded.
    if name != "nnue":
        with patch.object(AcceleratorStepper, "fix_shape"):
            unrecorded = speed(records, device, 4, options)
        line += f", and {usual / unrecorded:.1f} times that of unrecorded steps"
    print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--only", choices=NETWORKS, action="append")
    options = parser.parse_args()
    # Of all the warnings, only the one that a step could not be recorded matters here.
    logging.getLogger("kibitz").setLevel(logging.ERROR)
    logging.getLogger(AcceleratorStepper.__module__).setLevel(logging.WARNING)
    device = choose_device(options.device)
    described = torch.cuda.get_device_name(device) if device.type == "cuda" else device
    print(f"{described}, {usable_cores()} cores, PyTorch {torch.__version__}")
    with TemporaryDirectory() as folder:
        for name in options.only or NETWORKS:
            game = NETWORKS[name][0]
            if not (dataset := Path(folder, game)).exists():
                demo = f"demo:{game}"
                records = (
                    options.corpus / game / "train" / RECORDS[game] if options.corpus else demo
                )
                kibitz.prepare(str(records), dataset)
            measure(name, dataset, str(device))


if __name__ == "__main__":
    main()
