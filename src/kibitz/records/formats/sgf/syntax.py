"""SGF's text: trees, nodes, and the values of properties.

The tokeniser is ours because sgfmill's refuses property names such as 5A, which real files have,
and stops at the first broken game.
"""

import re
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from kibitz.records.formats import stones
from kibitz.records.limits import MAX_VARIATION_DEPTH

# Sites leave brackets in names unescaped, as in PB[[club]name]: a pair with no ; ( ) in it is text.
_CONTENT = r"(?:[^\\\[\]]++|\\.|\[[^\[\]\\;()]*+\](?=[^\[\];()]*+\])|\[)*+"
_VALUE = re.compile(rf"\[({_CONTENT})\]", re.DOTALL)
# A node that opens with a plain move is one token, as nearly all are such.
_TOKEN = re.compile(
    rf"\s*+(?:;([BW])\[([a-z][a-z])\]|([();])|(\w++)\s*+((?:\[{_CONTENT}\]\s*+)++)|(.))", re.DOTALL
)
#: A tree that opens so is a game, never a variation.
ROOT = r"\(\s*+;\s*+(?:GM|FF|SZ|CA|AP|PB|PW|US|EV|DT|RE|GN)\s*+\[[^\\\]]{0,200}\]"

#: Each property's values, with their escapes.
Node: TypeAlias = dict[str, list[str]]


class Line(NamedTuple):
    """The nodes down the first branch at every fork."""

    nodes: list[Node]
    #: The other branches, each with the number of nodes before it.
    branches: list[tuple[int, "Line"]]


def parse(text: str, start: int) -> tuple[Line, int]:
    """The tree at `start`, and where it ends."""
    line, node = Line([], []), Node()
    # For each open bracket: its line, and where that forks, once a branch of it has been met.
    opened: list[tuple[Line, int | None]] = [(line, None)]
    for token in _TOKEN.finditer(text, start):
        colour, point, mark, name, values, stray = token.groups()
        if colour or mark == ";":
            line.nodes.append(node := {colour: [point]} if colour else {})
        elif name:
            # Old files spell names out: only the capitals of "Black" count.
            name = name if name.isupper() else re.sub("[a-z]", "", name) or name.upper()
            # A semicolon was lost, or a program never writes them.
            if not line.nodes or (name in ("B", "W") and is_move(node)):
                line.nodes.append(node := {})
            node.setdefault(name, []).extend(_VALUE.findall(values))
        elif mark == "(":
            if len(opened) > MAX_VARIATION_DEPTH:
                raise ValueError(f"variations nest deeper than the limit of {MAX_VARIATION_DEPTH}")
            line, fork = opened[-1]
            if fork is None:
                opened[-1] = line, len(line.nodes)
            else:
                line.branches.append((fork, line := Line([], [])))
            opened.append((line, None))
        elif mark:
            opened.pop()
            line = opened[-1][0]
            if len(opened) == 1:
                return line, token.end()
        elif not stray.isspace():
            raise ValueError(f"unreadable text {text[token.start(6) : token.start(6) + 20]!r}")
    raise ValueError("the game is cut short")


def is_move(node: Node) -> bool:
    return "B" in node or "W" in node


def unescaped(value: str) -> str:
    if "\\" in value:
        value = re.sub(r"\\\n|\\(.)", lambda escape: escape[1] or "", value)
    return value.strip()


def escaped(text: str) -> str:
    """An opening bracket too, so that no text can be taken for the start of a game."""
    return re.sub(r"([\\\[\]])", r"\\\1", text)


def spelled(name: str, values: list[str]) -> str:
    """A property whose values have their escapes, but for any that a site left out."""
    mended = (re.sub(r"(?s)(\\.)|([\[\]])", lambda m: m[1] or f"\\{m[2]}", v) for v in values)
    return name + "".join(f"[{value}]" for value in mended)


def property_in(text: str) -> tuple[str, list[str]] | None:
    """Undoes `spelled`. None unless `text` is one property."""
    found = _TOKEN.fullmatch(text)
    return (found[4], _VALUE.findall(found[5])) if found and found[4] else None


@lru_cache(4096)
def point_named(value: str, size: int) -> str:
    """SGF's "ji" is j7 on 15x15."""
    value = value.strip().lower()
    if not value or (value == "tt" and size < 20):
        return stones.PASSES[0]
    if not (len(value) == 2 and value.isascii() and value.isalpha()):
        raise ValueError(f"unreadable move {value[:20]!r}")
    return f"{value[0]}{max(0, size - ord(value[1]) + ord('a'))}"


def name_of_point(point: str, size: int) -> str:
    return point[0].lower() + chr(ord("a") + size - int(point[1:]))
