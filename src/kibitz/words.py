"""Small pieces of messages."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def flag(name: str) -> str:
    """The command line's name for a Python argument."""
    return "--" + name.replace("_", "-")
