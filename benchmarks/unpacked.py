from collections.abc import Iterator
from pathlib import Path

from kibitz.records.report import Report
from kibitz.records.sources import streams


def plain_files(path: Path) -> Iterator[tuple[str, bytes]]:
    """The name and bytes of each file within `path`, for peers that cannot unpack."""
    for stream in streams([path], Report()):
        yield stream.name, stream.read(1 << 30)
