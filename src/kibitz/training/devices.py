from collections.abc import Iterator
from contextlib import contextmanager

import torch

from kibitz.errors import KibitzError
from kibitz.machine import usable_cores
from kibitz.words import counted


def choose_device(name: str) -> torch.device:
    """`name` is auto, cpu, cuda, cuda:N or mps."""
    available = ["cpu"]
    if torch.backends.mps.is_available():
        available.insert(0, "mps")
    if torch.cuda.is_available():
        available[:0] = ["cuda", *(f"cuda:{index}" for index in range(torch.cuda.device_count()))]
    if name != "auto" and name not in available:
        raise KibitzError(
            f"The device {name!r} is not available. Choose from auto, {', '.join(available)}."
        )
    return torch.device(available[0] if name == "auto" else name)


def has_native_bf16(device: torch.device) -> bool:
    """Emulated bf16 is several times slower than fp32, so only the hardware's own counts."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))


def describe_device(device: torch.device) -> str:
    threads = counted(torch.get_num_threads(), "CPU thread")
    return (threads if device.type == "cpu" else str(device)) + " (bf16)" * has_native_bf16(device)


@contextmanager
def using_threads(threads: int | None) -> Iterator[None]:
    """By default, one for each physical core that this process may use."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads or min(before, usable_cores()))
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """The caller's own stream of random numbers is left as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield
