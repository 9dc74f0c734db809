from collections.abc import Collection


class KibitzError(Exception):
    """Something that the user can put right. The message names the cause and the way out."""


class UnknownError(KibitzError):
    """A request names something that the server does not have."""


def check_seed(seed: int) -> None:
    if not 0 <= seed < 2**63:
        raise KibitzError("--seed must be from 0 to 2^63 - 1.")


def check_choice(noun: str, name: str, choices: Collection[str]) -> None:
    if name not in choices:
        raise KibitzError(f"There is no {noun} {name!r}. Choose from {', '.join(choices)}.")
