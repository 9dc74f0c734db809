"""A .kibitz file is a zip of a JSON manifest, safetensors weights and an ONNX graph. No pickle."""

import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from types import UnionType
from typing import Any

from safetensors import SafetensorError

from kibitz.errors import KibitzError
from kibitz.files import Kind, StrPath, open_output
from kibitz.games import GAMES
from kibitz.inputs import ENCODINGS
from kibitz.model.book import Book
from kibitz.model.bundled import bundled_names
from kibitz.model.evaluator import NNUE

FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 2 << 30
_MANIFEST, _WEIGHTS, _GRAPH = "manifest.json", "weights.safetensors", "graph.onnx"
_VOCABULARY, _BOOK = "vocabulary.json", "book.safetensors"
#: What kibitz reads from within the manifest's objects, and the type of each.
_REQUIRED: dict[str, dict[str, type | UnionType]] = {
    "architecture": {
        "name": str,
        "arguments": dict,
        "heads": list,
        "parameters": int,
        "precision": str,
    },
    "data": {
        **dict.fromkeys(["games", "positions", "games_with_result", "games_with_ratings"], int),
        **dict.fromkeys(["positions_with_score", "positions_with_advice"], int),
        **dict.fromkeys(["filters", "ratings"], dict),
    },
    "training": {
        **dict.fromkeys(["samples", "steps", "seed", "finished", "balance"], int),
        **dict.fromkeys(["recipe", "split"], str),
        "from": str | None,
        "curves": list,
    },
    "metrics": dict.fromkeys(["validation", "test"], dict | None),
    "play": {"mode": str, "taught": bool, "imitates": bool},
}


@dataclass(frozen=True)
class Manifest:
    game: str
    #: What most of the training games had, and so what the model plays unless told otherwise.
    rules: str | None
    size: int | None
    #: name, version.
    encoding: dict[str, Any]
    #: name, arguments, heads, parameters.
    architecture: dict[str, Any]
    data: dict[str, Any]
    training: dict[str, Any]
    #: validation and test, each as `eval --json` prints it, or null.
    metrics: dict[str, Any]
    #: The default mode, and whether it can play as a teacher, and as the players of records.
    play: dict[str, Any]
    #: For a bot of one person, a `Personal` as a dictionary.
    person: dict[str, Any] | None
    #: The maker's own words about the model, by heading.
    notes: dict[str, str]
    kibitz_version: str
    format_version: int = FORMAT_VERSION

    @property
    def is_evaluator(self) -> bool:
        """A user's own network may have that name, from before kibitz had one."""
        return bool(self.architecture["name"] == NNUE and self.encoding["name"] == "sparse")


@dataclass(frozen=True)
class ModelFile:
    manifest: Manifest
    weights: bytes
    #: Empty for an evaluator, which the core runs.
    graph: bytes
    vocabulary: tuple[str, ...] = ()
    book: Book | None = None

    def write(self, path: StrPath) -> None:
        members = {
            _MANIFEST: json.dumps(asdict(self.manifest), indent=2).encode(),
            _WEIGHTS: self.weights,
            **({_GRAPH: self.graph} if self.graph else {}),
            _VOCABULARY: json.dumps(self.vocabulary).encode(),
            **({_BOOK: self.book.to_bytes()} if self.book else {}),
        }
        with (
            open_output(path, MODEL) as output,
            output.file() as file,
            zipfile.ZipFile(file, "w") as archive,
        ):
            for name, data in members.items():
                # A bare ZipInfo has a fixed date, so the same model is always the same bytes.
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)

    @classmethod
    def read(cls, path: Path) -> "ModelFile":
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise KibitzError(f"{path} unpacks to more than a model's limit of 2 GB.")
                manifest = _manifest(json.loads(archive.read(_MANIFEST)), path)
                vocabulary = tuple(json.loads(archive.read(_VOCABULARY)))
                book = Book.from_bytes(archive.read(_BOOK)) if _BOOK in archive.namelist() else None
                graph = b"" if manifest.is_evaluator else archive.read(_GRAPH)
                return cls(manifest, archive.read(_WEIGHTS), graph, vocabulary, book)
        except FileNotFoundError:
            bundled = ", ".join(bundled_names())
            raise KibitzError(
                f"There is no model file {str(path)!r}. `kibitz train` makes one."
                + f" These are built in: {bundled}." * bool(bundled)
            ) from None
        except OSError as cause:
            raise KibitzError(f"Cannot read the model {path}: {cause.strerror}.") from cause
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            LookupError,
            TypeError,
            ValueError,
            RuntimeError,
            SafetensorError,
        ) as cause:
            raise damaged(path) from cause


def damaged(name: object) -> KibitzError:
    return KibitzError(f"{name} is not a kibitz model, or it is damaged. Copy or train it again.")


def is_model(path: Path) -> bool:
    """By name or by content, so that a damaged model is still called one."""
    return _holds_model(path) or path.suffix == MODEL.suffix


def _holds_model(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {_MANIFEST, _WEIGHTS} <= set(archive.namelist())
    except (OSError, ValueError, RuntimeError, zipfile.BadZipFile):
        return False


MODEL = Kind("a model", _holds_model, suffix=".kibitz")


def _manifest(values: dict[str, Any], path: Path) -> Manifest:
    newer = KibitzError(f"{path} was saved by a newer kibitz. Upgrade kibitz to use it.")
    if values["format_version"] > FORMAT_VERSION or values["game"] not in GAMES:
        raise newer
    if (values["encoding"]["name"], values["encoding"]["version"]) not in ENCODINGS:
        raise newer
    for part, kinds in _REQUIRED.items():
        if not all(isinstance(values[part][key], kind) for key, kind in kinds.items()):
            raise damaged(path)
    return Manifest(**{each.name: values[each.name] for each in fields(Manifest)})
