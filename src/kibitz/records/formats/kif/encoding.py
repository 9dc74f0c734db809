"""Which encoding a written KIF file has, and how it says so."""

import tempfile
from collections.abc import Iterable, Iterator

from kibitz.files import in_temporary_folder
from kibitz.records.formats.kif.writer import write
from kibitz.records.record import Record

_HEADER = "#KIF version=2.0 encoding={}\n"


def with_header(record: Record) -> str:
    return _HEADER.format("UTF-8") + write(record)


def encoded(games: Iterable[str], suffix: str) -> Iterator[bytes]:
    return _in_shift_jis(games) if suffix == ".kif" else map(str.encode, games)


def _in_shift_jis(games: Iterable[str]) -> Iterator[bytes]:
    """Programs expect it in a .kif. A file has one encoding, so if any game needs UTF-8, all do."""
    sizes, fits = [], True
    with tempfile.SpooledTemporaryFile(1 << 24) as held:
        for text in games:
            fits = fits and text.encode("cp932", "replace").decode("cp932") == text
            with in_temporary_folder():
                sizes.append(held.write(text.encode()))
        held.seek(0)
        old, new = map(_HEADER.format, ("UTF-8", "Shift_JIS"))
        for data in map(held.read, sizes):
            yield data.decode().replace(old, new, 1).encode("cp932") if fits else data
