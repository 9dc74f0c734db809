"""The type of the `records` argument of the public functions."""

import os
from collections.abc import Iterable
from typing import TypeAlias

from kibitz.files import StrPath

#: One or more files, folders, archives, datasets, glob patterns or accounts. "-" is standard input,
#: and "demo:chess", "demo:shogi" and "demo:gomoku" are the games that come with kibitz.
Paths: TypeAlias = StrPath | Iterable[StrPath]


def listed(paths: Paths) -> list[StrPath]:
    """Return `paths` as a list, whether it is one path or several."""
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)
