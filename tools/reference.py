"""Writes the two pages of the manual that are generated from the code.

    python tools/reference.py

docs/reference/commands.md comes from the help texts in src/kibitz/cli, and docs/reference/python.md
from the docstrings of the public API. Run this after changing either, and commit the pages.
"""

from pathlib import Path

from reference_pages import commands, python_api

FOLDER = Path(__file__).parents[1] / "docs" / "reference"
#: The function that gives each page's Markdown blocks.
PAGES = {"commands.md": commands.blocks, "python.md": python_api.blocks}


def generated(name: str) -> str:
    """Return the text that the page called `name` should have."""
    return "\n\n".join(filter(None, PAGES[name]())) + "\n"


if __name__ == "__main__":
    for page in PAGES:
        (FOLDER / page).write_text(generated(page), "utf-8", newline="\n")
