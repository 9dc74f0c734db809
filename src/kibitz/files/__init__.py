"""Writing files. A user's output is opened by `open_output`, and by nothing else."""

from kibitz.files.disk import StrPath, append, replacing, writing
from kibitz.files.output import (
    Kind,
    Output,
    beginning_with,
    check_output,
    check_standard_output,
    open_output,
)
from kibitz.files.temporary import in_temporary_folder, scratch_folder
from kibitz.files.versions import OLD_VERSIONS

__all__ = [
    "OLD_VERSIONS",
    "Kind",
    "Output",
    "StrPath",
    "append",
    "beginning_with",
    "check_output",
    "check_standard_output",
    "in_temporary_folder",
    "open_output",
    "replacing",
    "scratch_folder",
    "writing",
]
