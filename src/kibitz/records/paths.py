"""What a caller may give as records."""

import os
from collections.abc import Iterable
from typing import TypeAlias

from kibitz.files import StrPath

#: Files, folders, archives, datasets, glob patterns or accounts. "-" is standard input.
Paths: TypeAlias = StrPath | Iterable[StrPath]


def listed(paths: Paths) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)
