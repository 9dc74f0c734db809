import logging
from dataclasses import asdict, dataclass, field
from typing import Any

from kibitz.words import counted

#: Past this many, problems are counted but not listed, so that memory stays bounded.
MAX_PROBLEMS = 10_000


@dataclass(frozen=True)
class Problem:
    """A fault in a game, or damage to a file (then `game` is None). Numbers are from 1."""

    file: str
    game: int | None
    line: int | None
    reason: str
    #: The game was read without the faulty part, such as its last move, and not skipped.
    kept: bool = False

    def __str__(self) -> str:
        places = [f"{name} {at}" for name, at in (("game", self.game), ("line", self.line)) if at]
        return f"{', '.join([self.file, *places])}: {self.reason}"


@dataclass
class Report:
    """What reading found. Pass one to `kibitz.read` to have it filled in."""

    read: int = 0
    skipped: int = 0
    #: Files that hold no game records.
    passed_over: int = 0
    #: Dates such as 01/02/2024, of which only the year was kept.
    ambiguous_dates: int = 0
    problems: list[Problem] = field(default_factory=list)
    #: The files that were passed over, each with the reason.
    passed_files: list[Problem] = field(default_factory=list)

    def pass_over(self, file: str, reason: str) -> None:
        self.passed_over += 1
        if len(self.passed_files) < MAX_PROBLEMS:
            self.passed_files.append(Problem(file, None, None, reason))

    def add(self, problem: Problem) -> None:
        self.skipped += problem.game is not None and not problem.kept
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(problem)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def has_warnings(self) -> bool:
        return bool(self.problems or self.ambiguous_dates)

    def log(self, logger: logging.Logger, prefix: str = "") -> None:
        logger.log(logging.WARNING if self.has_warnings else logging.INFO, prefix + self.summary())

    def summary(self, shown: int = 3) -> str:
        parts = [f"Read {counted(self.read, 'game')}"]
        if self.skipped:
            parts.append(f"skipped {self.skipped:,}")
        if self.passed_over:
            parts.append(f"passed over {counted(self.passed_over, 'file')} with no records")
        # Damage to a file can hide any number of games, so it comes first.
        problems = sorted(self.problems, key=lambda each: (each.game is not None, each.kept))
        lines = [", ".join(parts) + ".", *(f"  {problem}" for problem in problems[:shown])]
        if len(problems) > shown:
            lines.append("  ... `kibitz info RECORDS --json` lists the rest.")
        if self.ambiguous_dates:
            dates = counted(self.ambiguous_dates, "date")
            lines.append(
                f"  Only the year was kept of {dates} with day and month in unknown order."
            )
        return "\n".join(lines)
