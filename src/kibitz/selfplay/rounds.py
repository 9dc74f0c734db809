"""Records the rounds of an `improve` run in a folder, and draws their Elo."""

import json
import shutil
from dataclasses import asdict, astuple, dataclass, fields
from pathlib import Path

from kibitz.errors import KibitzError
from kibitz.files import Output, replacing, writing
from kibitz.model.model import Model, load
from kibitz.model.spreadsheets import csv_lines

_MAX_REPLAYED_ROUNDS = 12


@dataclass(frozen=True)
class Round:
    """One round of `improve`: self-play, training, and matches.

    The Elo figures come from a separate match, because a network looks too strong in the match by
    which it was chosen.

    Attributes:
        seconds: The time from the start of the run to the end of this round.
        games: The number of self-play games in the round.
        positions: The number of positions in them.
        score: The new network's score against the best earlier one, from 0 to 1, or None if there
            was no earlier one.
        match_games: The number of games in that match.
        accepted: Whether the new network became the best one.
        elo: How much stronger the best network is than the run's first one, in rating points.
        elo_low: The lower end of the 95% interval of `elo`.
        elo_high: The upper end of that interval.
        elo_games: The number of games that `elo` comes from.
    """

    seconds: float
    games: int
    positions: int
    score: float | None
    match_games: int
    accepted: bool
    elo: float
    elo_low: float
    elo_high: float
    elo_games: int


COLUMNS = [each.name for each in fields(Round)]


class Rounds:
    """The folder of an unfinished run, with its finished rounds, networks and games.

    Networks are numbered by their round. Number 0 is the one that the run began with.
    """

    def __init__(self, output: Path, start: Model | None, settings: dict[str, object]) -> None:
        self.is_from_nothing, settings = start is None, {"from": start and start.name, **settings}
        self.folder, self._settings = output.with_name(f"{output.name}.unfinished"), settings
        self._state = self.folder / "rounds.json"
        self.done: list[Round] = []
        if not self.folder.exists() or (
            self.folder.is_dir() and not any(self.folder.glob("[!.]*"))
        ):
            with writing(self.folder):
                self.folder.mkdir(exist_ok=True)
            self._save()
            return
        try:
            state = json.loads(self._state.read_bytes())
            self.done, is_same = (
                [Round(**each) for each in state["rounds"]],
                state["of"] == settings,
            )
        except (OSError, ValueError, LookupError, TypeError):
            is_same = False
        # The file that the run began from may have been replaced by another model since.
        if is_same and start and (first := self.network(0)):
            is_same = first.file.weights == start.file.weights
        if not is_same:
            raise KibitzError(
                f"{self.folder} holds another run. Repeat that run's command to finish it, or "
                "delete the folder."
            )

    @property
    def seconds(self) -> float:
        return self.done[-1].seconds if self.done else 0

    @property
    def first(self) -> int:
        """Return the number of the first network, which is 1 if the run began from nothing."""
        return int(self.is_from_nothing)

    @property
    def best(self) -> int:
        """Return the number of the latest network that was accepted, or 0 if none was."""
        return max((number for number, each in enumerate(self.done, 1) if each.accepted), default=0)

    @property
    def proven(self) -> int:
        """Return the number of the network to hand back.

        That is the best one if the whole 95% interval of its latest fresh match lies above the
        given model, or if no model was given. Otherwise it is 0, the given model.
        """
        is_stronger = bool(self.done) and self.done[-1].elo_low > 0
        return self.best if is_stronger or self.is_from_nothing else 0

    def path(self, number: int, kind: str) -> Path:
        return self.folder / f"{number}.{kind}"

    def network(self, number: int) -> Model | None:
        """Return the network of round `number`, or None if the folder does not have it."""
        return load(path) if (path := self.path(number, "kibitz")).exists() else None

    def replayed(self, number: int) -> list[Path]:
        """Return the datasets that round `number` trains on, newest first.

        A network that began from nothing has outgrown the older half of its games. Keeping more of
        them makes a chess evaluator weaker, and a shogi evaluator no stronger.
        """
        useful = max((number + 1) // 2, 2) if self.is_from_nothing else number
        count = min(useful, _MAX_REPLAYED_ROUNDS, number)
        return [self.path(number - back, "games") for back in range(count)]

    def add(self, ended: Round) -> None:
        """Record a finished round, and delete the files that no later round needs."""
        self.done.append(ended)
        self._save()
        last = len(self.done)
        networks = (self.path(each, "kibitz") for each in (self.first, self.best, last))
        needed = {*self.replayed(last), *networks}
        for path in set(self.folder.glob("[0-9]*")) - needed:
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def _save(self) -> None:
        with replacing(self._state) as file:
            state = {"of": self._settings, "rounds": list(map(asdict, self.done))}
            file.write(json.dumps(state).encode())


def write_elo(rounds: list[Round], output: Output) -> None:
    """Write the rounds' Elo as a picture, or as a table if the output's name ends in .csv."""
    with output.file() as file:
        if (suffix := output.path.suffix.lower()) == ".csv":
            file.write(csv_lines([COLUMNS, *map(astuple, rounds)]))
            return
        # Matplotlib is slow to import, and only pictures need it.
        from matplotlib.figure import Figure

        figure = Figure((7, 4), dpi=100, layout="constrained")
        axes, minutes = figure.subplots(), [each.seconds / 60 for each in rounds]
        axes.step([0, *minutes], [0, *(each.elo for each in rounds)], where="post")
        if matched := [each for each in rounds if each.accepted and each.elo_games]:
            bars = [(each.seconds / 60, each.elo_low, each.elo_high) for each in matched]
            axes.vlines(*zip(*bars, strict=True), alpha=0.35, linewidth=3, label="95% interval")
        for accepted, style, label in ((True, "oC0", "accepted"), (False, "xC3", "turned down")):
            if own := [each for each in rounds if each.accepted == accepted]:
                places = [each.seconds / 60 for each in own], [each.elo for each in own]
                axes.plot(*places, style, label=f"New network {label}")
        axes.set(title="Elo over the first network, in fresh matches", xlabel="minutes", xlim=0)
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside lower center", ncols=3, frameon=False)
        figure.savefig(file, format=suffix[1:])
