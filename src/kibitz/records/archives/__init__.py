"""Compressed files and archives, known by their first bytes and unpacked as they are read."""

import bz2
import gzip
import lzma
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from kibitz.records.archives import seven_zip, tar, zip
from kibitz.records.stream import Stream

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# By default the library refuses the wide windows of `zstd --long`.
_WINDOW = zstd.DecompressionParameter.window_log_max
_open_zstd = partial(zstd.open, options={_WINDOW: _WINDOW.bounds()[1]})


def _decompressed(open_file: Callable[[Any], Any], stream: Stream) -> Iterator[Stream]:
    with open_file(stream) as file:
        yield Stream(stream.name, file.read1)


_KINDS: list[tuple[bytes, Callable[[Stream], Iterator[Stream]]]] = [
    (rb"\x1f\x8b\x08", partial(_decompressed, gzip.open)),
    (rb"BZh[1-9][1\x17]", partial(_decompressed, bz2.open)),
    (rb"\xfd7zXZ\x00", partial(_decompressed, lzma.open)),
    # Files from the parallel compressor, Lichess's among them, open with a frame to skip.
    (rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", partial(_decompressed, _open_zstd)),
    (rb"PK\x03\x04", zip.members),
    (rb"7z\xbc\xaf\x27\x1c", seven_zip.members),
    (rb".{257}ustar[\x00 ]", tar.members),
]
_MAGIC = re.compile(b"|".join(b"(%s)" % magic for magic, _ in _KINDS), re.DOTALL)


def members(stream: Stream) -> Iterator[Stream] | None:
    """What is inside, or None if `stream` is a plain file."""
    found = _MAGIC.match(stream.peek(512))
    return _KINDS[found.lastindex - 1][1](stream) if found and found.lastindex else None
