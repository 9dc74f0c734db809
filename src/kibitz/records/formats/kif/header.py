"""A KIF header: names, dates, time control, and handicap or diagram. JKF shares its keys."""

import re

from kibitz.games import shogi_board
from kibitz.games.japanese import NUMERALS, PIECES, normal
from kibitz.games.shogi_board import FILES, HANDICAPS, Square
from kibitz.records.time_control import TimeControl

COLOURS = {"先手": "black", "下手": "black", "後手": "white", "上手": "white"}
_TAGS = {"開始日時": "date", "対局日": "date", "棋戦": "event", "場所": "site", **COLOURS}
_RATING_KEY = re.compile("([先後上下]手)の?(?:レート|レーティング|R)")
#: 81Dojo and Shogi Club 24 put the rating after the name.
RATED_NAME = re.compile(r"(.+?)\s*[(（]R?(\d{3,4})[)）]")
_CELL = re.compile(r"\s*(?:・|([vV^]?)(\S))")
_DURATION = re.compile(r"(?:(\d+)時間)?(?:(\d+)分)?(?:(\d+)秒)?")


def _plain_handicap(name: str) -> str:
    name = re.sub(r"10|\d", lambda number: (NUMERALS + "十")[int(number[0]) - 1], normal(name))
    return name.strip().removesuffix("ち").replace("車", "").replace("左香", "香")


_STARTS = {_plain_handicap(name): start for name, _, start in HANDICAPS}


class Header:
    def __init__(self) -> None:
        self.values: dict[str, str] = {}
        self._rows: list[str] = []
        self._turn: str | None = None

    @property
    def has_diagram(self) -> bool:
        return bool(self._rows)

    def take_diagram_line(self, line: str) -> None:
        if line.startswith("|"):
            self._rows.append(line)
        elif turn := re.match("([先後上下]手)番", line):
            self._turn = COLOURS[turn[1]]

    def start(self) -> str | None:
        """A diagram overrides the handicap, which often says 平手 beside one."""
        handicap = _plain_handicap(self.values.get("手合割") or "平手")
        if self._rows:
            turn = self._turn or ("white" if _STARTS.get(handicap) else "black")
            return shogi_board.sfen(self._pieces(), self._hands(), turn)
        if handicap not in _STARTS:
            raise ValueError(
                f"the start {self.values['手合割'][:40]!r} is unknown and has no diagram"
            )
        return _STARTS[handicap]

    def _pieces(self) -> dict[Square, str]:
        rows = [_CELL.findall(row.split("|")[1]) for row in self._rows]
        if len(rows) != 9 or any(len(row) != 9 for row in rows):
            raise ValueError("the board diagram is not nine by nine")
        pieces = {}
        for rank, row in enumerate(rows, 1):
            for file, (mark, name) in zip(FILES, row, strict=True):
                if name:
                    pieces[file, rank] = _letters(name, white=mark in ("v", "V"))
        return pieces

    def _hands(self) -> dict[str, int]:
        held = {}
        for side, colour in COLOURS.items():
            text = normal(
                self.values.get(f"{side}の持駒") or self.values.get(f"{side}の持ち駒", "")
            )
            for name, count in re.findall(
                rf"([^\s、,])([\d十{NUMERALS}]*)", text.replace("なし", "")
            ):
                number = sum((NUMERALS + "十").find(numeral) + 1 for numeral in count)
                letter = _letters(name, white=colour == "white")
                if letter.upper() not in shogi_board.DROPS:
                    raise ValueError(f"{name} cannot be in hand")
                held[letter] = int(count) if count.isdecimal() else number or 1
        return held

    def tags(self) -> dict[str, str]:
        tags = {name: self.values[key] for key, name in _TAGS.items() if self.values.get(key)}
        for key, value in self.values.items():
            if side := _RATING_KEY.fullmatch(key):
                tags[f"{COLOURS[side[1]]}_rating"] = normal(value)
        for colour in ("black", "white"):
            rated = RATED_NAME.fullmatch(tags.get(colour, ""))
            if rated and f"{colour}_rating" not in tags:
                tags[colour], tags[f"{colour}_rating"] = rated[1], normal(rated[2])
        if "date" in tags:
            tags["date"] = normal(tags["date"])
        if control := self._time_control():
            tags["time_control"] = str(control)
        return tags

    def _time_control(self) -> TimeControl | None:
        """From "各8時間", "15分+60秒", "10分切れ負け" or "5分+5秒加算" and the like."""
        text = normal(self.values.get("持ち時間", ""))
        base, extra = [*_durations(text), 0, 0][:2]
        byoyomi = next(iter(_durations(normal(self.values.get("秒読み", "")))), 0)
        if re.fullmatch(r"\D*(?:手|秒読み)\d+秒|\d+秒将棋", text):
            base, extra = 0, base
        if re.search("加算|フィッシャー", text):
            return TimeControl(base, extra, byoyomi)
        return TimeControl(base, 0, byoyomi or extra) if base or extra or byoyomi else None


def _letters(name: str, *, white: bool) -> str:
    if name not in PIECES:
        raise ValueError(f"the diagram has an unknown piece {name!r}")
    return PIECES[name].lower() if white else PIECES[name]


def _durations(text: str) -> list[int]:
    found = [parts for parts in _DURATION.findall(text[:100]) if any(parts)]
    return [3600 * int(h or 0) + 60 * int(m or 0) + int(s or 0) for h, m, s in found]
