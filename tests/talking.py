"""Talks to kibitz as a host would."""

import sys
from contextlib import contextmanager

from kibitz.protocols.hosts.process import Process

ENGINE = [sys.executable, "-m", "kibitz", "engine"]


@contextmanager
def talking(player):
    """Gives a function that says some lines, and returns all up to the answer that it awaits."""
    process = Process([*ENGINE, str(player)])

    def ask(*lines, until=""):
        process.say(*lines)
        heard = []
        for line in process.lines(60):
            heard.append(line)
            if line.startswith(until):
                return heard
        return None

    try:
        yield ask
    finally:
        process.close("quit")
