"""Progress through work whose size is not known beforehand."""

import logging
from collections.abc import Iterable, Iterator, Sized
from time import monotonic
from typing import TypeVar

log = logging.getLogger(__name__)

Games = TypeVar("Games", bound=Sized)
_FIRST_SECONDS, _MOST_SECONDS = 2, 60


def counting(tables: Iterable[Games], doing: str) -> Iterator[Games]:
    """Says how many games have passed, at growing intervals. Quick work says nothing."""
    games, wait, said = 0, float(_FIRST_SECONDS), monotonic()
    for table in tables:
        yield table
        games += len(table)
        if monotonic() - said >= wait:
            log.info(f"{doing}: {games:,} games so far ...")
            wait, said = min(1.5 * wait, _MOST_SECONDS), monotonic()
