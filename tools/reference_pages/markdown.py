"""Makes Markdown blocks that GitHub and Python-Markdown show alike."""

import re
import textwrap
from collections.abc import Iterable, Sequence

WIDTH = 120


def paragraphs(text: str) -> list[str]:
    """Split a text at its blank lines, and put each paragraph on one line."""
    return [" ".join(each.split()) for each in re.split(r"\n\s*\n", text) if each.strip()]


def prose(text: str) -> str:
    """Return the paragraphs of a text, wrapped afresh."""
    return "\n\n".join(map(_wrapped, paragraphs(text)))


def bullets(items: Iterable[str]) -> str:
    return "\n".join(_wrapped(f"- {' '.join(each.split())}", indent="  ") for each in items)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *rest = (f"| {' | '.join(row)} |" for row in (headings, *rows))
    return "\n".join([first, "|---" * len(headings) + "|", *rest])


def fenced(language: str, code: str) -> str:
    return f"```{language}\n{code}\n```"


def link(text: str, heading: str) -> str:
    """Return a link to a heading on the same page."""
    anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
    return f"[{text}](#{anchor})"


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
