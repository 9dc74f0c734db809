"""The stages of a bundled model's build. Each one's product waits in build/, so a build resumes."""

import json
import time
from collections.abc import Callable
from pathlib import Path

WORK = Path(__file__).parent.parent / "build"
#: The training files hold copies of games in these.
HELD_OUT = ("test*", "review*", "players")


class Stages:
    def __init__(
        self, name: str, folder: Path, clock: Callable[[], float] = time.monotonic
    ) -> None:
        """`folder` is the game's, in the corpus."""
        self.name, self.folder, self._clock = name, folder, clock
        self.held_out = sorted(path for pattern in HELD_OUT for path in folder.glob(pattern))
        WORK.mkdir(exist_ok=True)
        self._log = WORK / f"{name}-seconds.json"
        #: Of each finished stage.
        self.seconds = json.loads(self._log.read_text()) if self._log.exists() else {}

    def stage(self, name: str, make: Callable[[Path], object]) -> Path:
        path, began = WORK / f"{self.name}-{name}", self._clock()
        if name not in self.seconds:
            made = make(path)
            if getattr(getattr(made, "report", made), "interrupted", False):
                raise SystemExit("Stopped early.")
            self.seconds[name] = self._clock() - began
            self._log.write_text(json.dumps(self.seconds))
        return path
