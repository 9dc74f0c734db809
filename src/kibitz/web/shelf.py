"""The models that the page offers. A request names one of these, and never a file."""

import logging
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kibitz.analysis.people import rating_ladder
from kibitz.errors import KibitzError
from kibitz.model.bundled import FOLDER
from kibitz.model.model import Model, ModelLike, as_model, load
from kibitz.web.requests import UnknownError

log = logging.getLogger(__name__)


class Shelf:
    def __init__(self, own: Sequence[ModelLike], folder: Path) -> None:
        """`folder` holds the models that have been trained on the page."""
        self.folder, self._lock = folder, threading.Lock()
        self._models: dict[str, Model] = {}
        for each in (*sorted(FOLDER.glob("*.kibitz")), *own):
            self.add(as_model(each))
        for path in sorted(folder.glob("*.kibitz")):
            try:
                self.add(load(path))
            except KibitzError as error:
                log.warning(str(error))

    def add(self, model: Model) -> str:
        with self._lock:
            stem = name = Path(model.name).stem
            for number in range(2, len(self._models) + 3):
                if name not in self._models or self._models[name].name == model.name:
                    break
                name = f"{stem}-{number}"
            self._models[name] = model.on_one_thread
        return name

    def model(self, name: str) -> Model:
        if name not in self._models:
            raise UnknownError(f"There is no model {name!r} here.")
        return self._models[name]

    def for_game(self, name: str | None, game: str) -> Model:
        """By default, the game's bundled one."""
        model = self.model(name or game)
        model.require_game(game, "play")
        return model

    def imitator(self, name: str | None, game: str) -> Model:
        if (model := self.for_game(name, game)).is_evaluator:
            raise KibitzError(f"{name} knows nothing of how people play. {game} does.")
        return model

    def evaluator(self, model: Model) -> Model:
        """Itself if it is one, and otherwise its game's bundled one."""
        return model if model.is_evaluator else self.model(f"{model.game}-nnue")

    def cards(self) -> list[dict[str, Any]]:
        with self._lock:
            return [_card(*each) for each in self._models.items()]


def _card(name: str, model: Model) -> dict[str, Any]:
    manifest = model.file.manifest
    return {
        "name": name,
        "game": model.game,
        "rules": manifest.rules,
        "size": manifest.size,
        "heads": model.heads,
        "is_evaluator": model.is_evaluator,
        "ratings": [each.number for each in rating_ladder(model)],
        "person": manifest.person and manifest.person["name"],
    }
