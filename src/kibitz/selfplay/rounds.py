"""The rounds of an `improve` run: their record, the folder that keeps it, and their picture."""

import csv
import io
import json
import shutil
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from kibitz.errors import KibitzError
from kibitz.files import replacing, writing
from kibitz.model.model import Model, load

_MOST_REPLAYED = 12


@dataclass(frozen=True)
class Round:
    #: Since the run began, at the round's end.
    seconds: float
    games: int
    positions: int
    #: The new network's, against the best before it. None if there was none.
    score: float | None
    match_games: int
    accepted: bool
    #: Of the best network, over the first: the sum of the accepted matches.
    elo: float


class Rounds:
    """Networks are numbered by their round. Number 0 is the one that the run began with."""

    def __init__(self, output: Path, start: str | None, settings: dict[str, object]) -> None:
        self.is_from_nothing, settings = start is None, {"from": start, **settings}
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
        if not is_same:
            raise KibitzError(
                f"{self.folder} holds another run. Repeat that run's command to finish it, or "
                "delete the folder."
            )

    @property
    def seconds(self) -> float:
        return self.done[-1].seconds if self.done else 0

    @property
    def best(self) -> int:
        return max((number for number, each in enumerate(self.done, 1) if each.accepted), default=0)

    def path(self, number: int, kind: str) -> Path:
        return self.folder / f"{number}.{kind}"

    def network(self, number: int) -> Model | None:
        return load(path) if (path := self.path(number, "kibitz")).exists() else None

    def replayed(self, number: int) -> list[Path]:
        """The games that a round learns from. A new network has outgrown the older half."""
        useful = max((number + 1) // 2, 2) if self.is_from_nothing else number
        count = min(useful, _MOST_REPLAYED, number)
        return [self.path(number - back, "games") for back in range(count)]

    def add(self, ended: Round) -> None:
        self.done.append(ended)
        self._save()
        last = len(self.done)
        needed = {*self.replayed(last), *(self.path(each, "kibitz") for each in (last, self.best))}
        for path in set(self.folder.glob("[0-9]*")) - needed:
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def _save(self) -> None:
        with replacing(self._state) as file:
            state = {"of": self._settings, "rounds": list(map(asdict, self.done))}
            file.write(json.dumps(state).encode())


def write_elo(rounds: list[Round], path: Path) -> None:
    """As a picture, or a table if `path` ends in .csv."""
    with replacing(path) as file:
        if path.suffix.lower() == ".csv":
            text = io.StringIO()
            writer = csv.DictWriter(
                text, [each.name for each in fields(Round)], lineterminator="\n"
            )
            writer.writeheader()
            writer.writerows(map(asdict, rounds))
            file.write(text.getvalue().encode())
            return
        # Matplotlib is slow to import, and only pictures need it.
        from matplotlib.figure import Figure

        figure = Figure((7, 4), dpi=100, layout="constrained")
        axes, minutes = figure.subplots(), [each.seconds / 60 for each in rounds]
        axes.step([0, *minutes], [0, *(each.elo for each in rounds)], where="post")
        for accepted, style, label in ((True, "oC0", "accepted"), (False, "xC3", "turned down")):
            if own := [each for each in rounds if each.accepted == accepted]:
                places = [each.seconds / 60 for each in own], [each.elo for each in own]
                axes.plot(*places, style, label=f"New network {label}")
        axes.set(title="Elo over the first network", xlabel="minutes", xlim=0)
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside lower center", ncols=2, frameon=False)
        figure.savefig(file, format=path.suffix.lower()[1:])
