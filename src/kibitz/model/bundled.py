"""The models that ship inside the package: GAME is an imitator, and GAME-nnue an evaluator."""

import os
from pathlib import Path

from kibitz.files import StrPath

FOLDER = Path(__file__).parent.parent / "bundled_models"


def bundled_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.kibitz"))


def model_path(given: StrPath) -> Path:
    """A bundled model's name stands for its file, unless a file of that name is here."""
    path = Path(os.path.expanduser(given))  # noqa: PTH111
    is_bundled = isinstance(given, str) and given in bundled_names() and not path.is_file()
    return FOLDER / f"{given}.kibitz" if is_bundled else path
