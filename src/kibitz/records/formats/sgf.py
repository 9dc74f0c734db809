"""SGF for gomoku. Only each game's main line is read.

The tokeniser is ours because sgfmill's refuses property names such as 5A, which real files have,
and stops at the first broken game.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial

from kibitz.games.gomoku import point_of
from kibitz.records.formats import stones
from kibitz.records.formats.format import (
    Text,
    TextFormat,
    at_ply,
    comment_lines,
    one_line,
    scan,
)
from kibitz.records.items import Assumptions, Draft, Item
from kibitz.records.limits import MAX_VARIATION_DEPTH
from kibitz.records.record import Record, start_board

# Sites leave brackets in names unescaped, as in PB[[club]name]: a pair with no ; ( ) in it is text.
_VALUE = r"\[((?:[^\\\[\]]++|\\.|\[[^\[\]\\;()]*+\](?=[^\[\];()]*+\])|\[)*+)\]"
_TOKEN = re.compile(rf"\s*+(?:([();])|(\w++)\s*+((?:{_VALUE}\s*+)++)|(.))", re.DOTALL)
#: A tree that opens so is a game, never a variation.
_ROOT = r"\(\s*+;\s*+(?:GM|FF|SZ|CA|AP|PB|PW|US|EV|DT|RE|GN)\s*+\[[^\\\]]{0,200}\]"
_TAGS = {
    "PB": "black", "PW": "white", "BR": "black_rating", "WR": "white_rating",
    "DT": "date", "EV": "event", "PC": "site",
}  # fmt: skip
_WINNERS = {
    "black": r"B\+|B$|black( wins| won|\+|$)|黑胜|黑勝|黒勝|1-0|1:0",
    "white": r"W\+|W$|white( wins| won|\+|$)|白胜|白勝|抓禁|0-1|0:1",
    "draw": r"0$|draw|jigo|和|平局|引き?分|満局",
}
_ENDINGS = {"R": "resignation", "T": "time", "F": "foul"}

_Node = dict[str, str]


def _read(text: Text) -> Iterator[Item]:
    def parse(part: str, start: int) -> tuple[Callable[[], Draft], int]:
        nodes, end = _main_line(part, start)
        return partial(_game, nodes, text.assumptions), end

    return scan(text, _ROOT, r"\(\s*+;", parse)


def _main_line(text: str, start: int) -> tuple[list[_Node], int]:
    """The nodes down the first branch of the tree at `start`, and where that tree ends."""
    nodes: list[_Node] = []
    depth, on_main_line = 0, True
    for token in _TOKEN.finditer(text, start):
        mark, name, values, _, stray = token.groups()
        if mark == "(":
            if (depth := depth + 1) > MAX_VARIATION_DEPTH:
                raise ValueError(f"variations nest deeper than the limit of {MAX_VARIATION_DEPTH}")
        elif mark == ")":
            depth, on_main_line = depth - 1, False
            if depth == 0:
                return nodes, token.end()
        elif stray and not stray.isspace():
            raise ValueError(f"unreadable text {text[token.start(5) : token.start(5) + 20]!r}")
        elif on_main_line and mark:
            nodes.append({})
        elif on_main_line and name:
            # Old files spell names out: only the capitals of "Black" count.
            name = re.sub("[a-z]", "", name) or name.upper()
            # A semicolon was lost, or a program never writes them.
            if name in ("B", "W") and nodes[-1].keys() & {"B", "W"}:
                nodes.append({})
            nodes[-1][name] = values.rstrip()[1:-1]
    raise ValueError("the game is cut short")


def _text(value: str) -> str:
    return re.sub(r"\\\n|\\(.)", lambda escape: escape[1] or "", value)


def _game(nodes: list[_Node], assumptions: Assumptions) -> Draft:
    root = {name: _text(value).strip() for node in reversed(nodes) for name, value in node.items()}
    has_komi = re.search("[1-9]", root.get("KM", "") + root.get("HA", ""))
    if root.get("GM", "1" if has_komi else "4") not in ("4", ""):
        raise ValueError("the record is of Go or another game, not gomoku")
    if any(root.get(name) for name in ("AB", "AW", "AE")):
        raise ValueError("stones are set up, not played, so their order is unknown")
    sides = re.fullmatch(r"([0-9]{1,3})(?::\1)?", root.get("SZ") or "15")
    if not sides:
        raise ValueError(f"the board SZ[{root['SZ'][:20]}] is not a square one")
    size = int(sides[1])

    move_nodes = [node for node in nodes if node.keys() & {"B", "W"}]
    points = (_point(node, ply, size) for ply, node in enumerate(move_nodes))
    draft = stones.replay(points, stones.rules_named(root.get("RU", "")), size, assumptions)
    draft.comments = [_text(node.get("C", "")).strip() or None for node in move_nodes]
    draft.clocks = [_seconds(node.get("BL") or node.get("WL")) for node in move_nodes]
    draft.tags = {tag: root[name] for name, tag in _TAGS.items() if name in root}
    if limit := _seconds(root.get("TM")):
        draft.tags["time_control"] = f"{limit:g}+0"
    result = root.get("RE", "")
    named = (winner for winner, words in _WINNERS.items() if re.match(words, result, re.IGNORECASE))
    draft.winner = next(named, None)
    draft.ending = _ENDINGS.get(result.partition("+")[2][:1].upper())
    return draft


def _point(node: _Node, ply: int, size: int) -> str:
    value = node.get("BW"[ply % 2])
    if value is None:
        raise ValueError(f"the wrong colour moves at ply {ply + 1}")
    value = value.strip().lower()
    if not value or (value == "tt" and size < 20):
        return stones.PASSES[0]
    if not re.fullmatch("[a-z]{2}", value):
        raise ValueError(f"unreadable move {value[:20]!r} at ply {ply + 1}")
    return stones.point(ord(value[0]) - ord("a"), size - 1 - (ord(value[1]) - ord("a")))


def _seconds(value: str | None) -> float | None:
    return float(value) if value and re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", value) else None


def _write(record: Record) -> str:
    board = start_board(record)
    how = {ending: letter for letter, ending in _ENDINGS.items()}.get(record.ending or "", "")
    results = {"black": f"B+{how}", "white": f"W+{how}", "draw": "0", None: None}
    values = {
        "RU": record.rules,
        "PB": record.players.get("black"),
        "PW": record.players.get("white"),
        "BR": record.ratings.get("black"),
        "WR": record.ratings.get("white"),
        "DT": record.date,
        "EV": record.event,
        "PC": record.site,
        "RE": results[record.winner],
    }
    root = "".join(
        f"{name}[{_escaped(one_line(str(value)))}]" for name, value in values.items() if value
    )
    nodes = []
    for ply, move in enumerate(record.moves):
        code, colour = board.parse(move), "BW"[ply % 2]
        board.play(code)
        column, row = point_of(code)
        node = f";{colour}[{chr(ord('a') + column)}{chr(ord('a') + board.size - 1 - row)}]"
        if (left := at_ply(record.clocks, ply)) is not None:
            node += f"{colour}L[{left}]"
        if comment := "\n".join(comment_lines(record, ply)):
            node += f"C[{_escaped(comment)}]"
        nodes.append(node)
    return f"(;FF[4]GM[4]CA[UTF-8]SZ[{board.size}]{root}\n{''.join(nodes)})\n"


def _escaped(text: str) -> str:
    return re.sub(r"([\\\[\]])", r"\\\1", text)


FORMAT = TextFormat(
    "sgf",
    "gomoku",
    r"\(\s*;\s*(?:\w+\s*\[|;)",
    _read,
    _write,
    declaration=rb"(?s)\s*\(\s*;.*?(?<![A-Z])CA\s*\[\s*([\w-]+)\s*\]",
)
