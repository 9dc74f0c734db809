"""Reads the examples out of the manual's pages."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parent.parent


def commands_in(page):
    """Return the arguments of each kibitz command in a page's shell examples."""
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    lines = re.findall(r"^(?:uv run )?kibitz (\w.*)", "".join(blocks), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]
