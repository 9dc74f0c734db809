"""The typed results of an experiment, and the plan that it followed."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, TypeAlias

ClaimVerdict: TypeAlias = Literal["supported", "contradicted", "unsettled", "untested"]


@dataclass(frozen=True, kw_only=True)
class Request:
    """The parts of a command that decide its results. A folder resumes only the same request."""

    name: str
    #: Hashes of the contents of the training records and of the test records, if any were given.
    records: str
    test: str | None
    minutes: float
    seeds: int
    recipe: str
    channels: int | None
    samples: int | None


@dataclass(frozen=True)
class GameSetSize:
    """How many games a set holds, and how many of their positions are used."""

    games: int
    positions: int


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What an experiment trains. It is made once, and stored so that a resumed run keeps to it."""

    request: Request
    #: The width of every network.
    channels: int
    #: How many positions each of the compared networks is trained on.
    samples: int
    #: The length of each match. It is 0 in an experiment that has no matches.
    match_games: int
    #: The device that was timed, and how long all the training should take on it.
    device: str
    expected_minutes: float
    #: The size of each set of games, such as "training" and "test". The training games include
    #: the one in twenty that `train` holds out for validation.
    games: dict[str, GameSetSize]
    #: Sentences that say where the games came from and how they were chosen.
    game_notes: list[str]
    kibitz_version: str


@dataclass(frozen=True)
class RateEstimate:
    """A rate, or a difference of two rates, with its 95% interval. A rate is from 0 to 1."""

    #: The mean over the seeds.
    value: float
    low: float
    high: float
    by_seed: list[float]


@dataclass(frozen=True)
class Published:
    """A published rate. `low` and `high` differ where the source gives a range."""

    low: float
    high: float


@dataclass(frozen=True)
class Claim:
    """A claim, tested by the difference between two networks' scores on the same positions."""

    statement: str
    #: A phrase that names the two networks and the measure.
    comparison: str
    difference: RateEstimate
    #: The verdict is "unsettled" when the interval includes zero, and "untested" when neither
    #: network is clearly better than guessing.
    verdict: ClaimVerdict


@dataclass(frozen=True, kw_only=True)
class MatchSummary:
    """One player's games against a random mover, added up over the seeds."""

    player: str
    wins: int
    draws: int
    losses: int
    #: The share of the points, with a draw worth half a win.
    score: RateEstimate
    #: The share of the games in which the player moved last, which the article counts as wins.
    moved_last: RateEstimate
    published_moved_last: Published | None


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """What an experiment measured, beside what its project published.

    Attributes:
        name: The project's name.
        plan: The sizes and the games that the experiment used.
        finished_seeds: How many repeats of the training the figures cover. An interrupted
            experiment reports the repeats that had finished.
        interrupted: Whether Ctrl-C ended the experiment.
        published: The project's own figures, by the name of the network and then by measure.
        networks: The trained networks' figures, in the same form.
        baselines: The figures of simple rules that use no network, in the same form.
        claims: The project's claims, each with the verdict of this experiment.
        matches: The results of any matches against a random mover.
        differences: Sentences that say how this run differed from the published set-up.
        output: The experiment's folder.
        page: The path of its HTML page, or None until a seed has finished.
    """

    name: str
    plan: Plan
    finished_seeds: int
    interrupted: bool
    published: dict[str, dict[str, Published]]
    networks: dict[str, dict[str, RateEstimate]]
    baselines: dict[str, dict[str, RateEstimate]]
    claims: list[Claim]
    matches: list[MatchSummary]
    differences: list[str]
    output: str
    page: str | None

    def as_dict(self) -> dict[str, Any]:
        """Return the document that `--json` prints."""
        return asdict(self)
