import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from kibitz.errors import KibitzError
from kibitz.files import StrPath, replacing, replacing_folder
from kibitz.records.formats import WRITERS
from kibitz.records.formats.format import TextFormat
from kibitz.records.record import Record

_SUFFIXES = {f".{name}": name for name in WRITERS} | {".kifu": "kif"}


def writer_for(name: str | None, output: StrPath | None, game: str | None = None) -> TextFormat:
    """The format named, or else the one that the output's suffix names, or else JSON lines."""
    name = name or _SUFFIXES.get(Path(output or "").suffix.lower(), "jsonl")
    if name not in WRITERS:
        raise KibitzError(f"Cannot write {name!r}. Choose from {', '.join(WRITERS)}.")
    if game and WRITERS[name].game not in (game, None):
        fitting = " or ".join(each.name for each in WRITERS.values() if each.game in (game, None))
        raise KibitzError(f"{name} cannot hold {game} games. Use {fitting}.")
    return WRITERS[name]


def write(records: Iterable[Record], output: StrPath | None, *, to: str | None = None) -> int:
    """Writes games to a file, or to standard output, and returns their number.

    `to` is jsonl, pgn, kif, csa or sgf; by default the file's suffix decides. An `output` that is
    an empty folder, or ends in a slash, gets a file for each game, as most shogi programs need.
    """
    if output is None or str(output) == "-":
        return _write_to(sys.stdout.buffer, records, writer_for(to, None), shift_jis=False)
    path = Path(output)
    if path.is_dir() or str(output).endswith(("/", os.sep)):
        return _write_each(records, path, writer_for(to, None))
    with replacing(path) as file:
        return _write_to(
            file, records, writer_for(to, path), shift_jis=path.suffix.lower() == ".kif"
        )


def _write_each(records: Iterable[Record], folder: Path, writer: TextFormat) -> int:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise KibitzError(f"{folder} is not empty. Name a new folder, or a file.")
    count = 0
    with replacing_folder(folder) as new:
        for count, record in enumerate(records, 1):
            with (new / f"{count:06}.{writer.name}").open("wb") as file:
                _write_to(file, [record], writer, shift_jis=True)
    return count


def _write_to(
    file: BinaryIO, records: Iterable[Record], writer: TextFormat, *, shift_jis: bool
) -> int:
    assert writer.write
    count = 0
    for count, record in enumerate(records, 1):
        writer_for(writer.name, None, record.game)
        text = writer.write(record)
        file.write(writer.separator.encode() * (count > 1))
        file.write(_kif_bytes(text, shift_jis=shift_jis) if writer.name == "kif" else text.encode())
    file.flush()
    return count


def _kif_bytes(text: str, *, shift_jis: bool) -> bytes:
    """Programs expect Shift-JIS in a .kif. A game that it cannot spell says that it is UTF-8."""
    if shift_jis and (data := text.encode("cp932", "replace")).decode("cp932") == text:
        return data
    return f"#KIF version=2.0 encoding=UTF-8\n{text}".encode()
