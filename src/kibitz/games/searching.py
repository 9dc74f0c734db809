"""The shapes of a game's constants for the search, and of its ladder of levels."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Tuning:
    """core/src/search/puct/settings.rs says what each does."""

    cpuct: float = 0.75
    fpu: float | None = 0.15
    flatten: float = 1.3
    trust: float = 1
    material: float = 0
    effort: int = 100
    megabytes: int = 128


class Level(NamedTuple):
    """How to play at one strength. `kibitz.play.levels` has the formula."""

    rating: float
    nodes: float
    temperature: float
    #: How much a move's value counts against how likely it is.
    care: float
    #: The solvers', as in `Tuning`.
    effort: float
