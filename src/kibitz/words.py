"""Small pieces of messages."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def flag(name: str) -> str:
    """The command line's name for a Python argument."""
    return "--" + name.replace("_", "-")


def network_size(arguments: dict[str, int]) -> list[str]:
    nouns = {"blocks": "block", "channels": "channel"}
    return [counted(arguments[name], noun) for name, noun in nouns.items() if name in arguments]
