"""Work in the system's temporary folder."""

import errno
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kibitz.errors import KibitzError

_SCRATCH = "scratch"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def is_temporary(path: Path) -> bool:
    return any(each.match(f"kibitz-*/{_SCRATCH}") for each in path.parents)


def no_room(cause: OSError) -> KibitzError:
    return KibitzError(
        f"Cannot write in the temporary folder {tempfile.gettempdir()}: "
        f"{cause.strerror or cause}. Make room there, or set TMPDIR to another folder."
    )


@contextmanager
def in_temporary_folder() -> Iterator[None]:
    """Names that folder if it fills up. The user never chose it, and would look elsewhere."""
    try:
        yield
    except OSError as cause:
        if cause.errno not in _NO_ROOM:
            raise
        raise no_room(cause) from cause


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder. Those that killed runs have left, which can be large, are removed."""
    from filelock import FileLock

    for left in Path(tempfile.gettempdir()).glob(f"kibitz-*/{_SCRATCH}"):
        # A lock that is held raises one of these too.
        with suppress(OSError):
            with FileLock(left.with_suffix(".lock"), timeout=0):
                shutil.rmtree(left)
            shutil.rmtree(left.parent)
    with (
        in_temporary_folder(),
        tempfile.TemporaryDirectory(prefix="kibitz-", ignore_cleanup_errors=True) as outer,
    ):
        folder = Path(outer, _SCRATCH)
        with FileLock(folder.with_suffix(".lock")):
            folder.mkdir()
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)
