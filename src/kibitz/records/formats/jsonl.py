"""kibitz's own format: `Record.as_dict`, a game a line."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from kibitz._core import Board
from kibitz.records.advice import Advice, packed
from kibitz.records.formats.format import Text, TextFormat, play_moves
from kibitz.records.formats.json_values import games, get, optional, required
from kibitz.records.items import Assumptions, Draft, Item
from kibitz.records.record import COLOURS, Record

# An object that has a list of moves in text among its own keys.
_SIGNATURE = (
    r"""(?:\[\s*)?\{(?:[^{}"]++|\{[^{}]*+\}|"(?:[^"\\]++|\\.)*+")*?"moves"\s*:\s*\[\s*["\]]"""
)


def _read(text: Text) -> Iterator[Item]:
    return games(text, r"\{", partial(_game, assumptions=text.assumptions))


def _game(values: dict[str, Any], assumptions: Assumptions) -> Draft:
    game = get(values, "game", str) or assumptions.game
    if game is None:
        raise ValueError("it does not name its 'game'")
    rules, size = get(values, "rules", str), get(values, "size", int)
    if game == "gomoku":
        rules, size = rules or assumptions.gomoku_rules, size or assumptions.size
    start = Board(game, get(values, "start", str), rules, size)
    draft = Draft(start.copy())
    play_moves(
        draft.board,
        (required(move, str, "a move") for move in required(values.get("moves"), list, "'moves'")),
    )

    draft.winner, draft.ending = get(values, "winner", str), get(values, "ending", str)
    if draft.winner not in (*COLOURS, "draw", None):
        raise ValueError("'winner' must be black, white, draw or null")
    tags = {key: get(values, key, str) for key in ("date", "time_control", "event", "site")}
    for colour in COLOURS:
        tags[colour] = get(get(values, "players", dict) or {}, colour, str)
        rating = get(get(values, "ratings", dict) or {}, colour, float)
        tags[f"{colour}_rating"] = f"{rating or 0:.0f}"
    draft.tags = {name: value for name, value in tags.items() if value}
    draft.clocks, draft.times, draft.evals = (
        [optional(value, float, f"each of {key!r}") for value in get(values, key, list) or ()]
        for key in ("clocks", "times", "evals")
    )
    draft.comments = [
        optional(text, str, "a comment") for text in get(values, "comments", list) or ()
    ]
    if entries := get(values, "advice", list):
        draft.advice = packed(draft.board, start, list(map(_advice, entries)))
    return draft


def _advice(value: Any) -> Advice | None:
    if not (entry := optional(value, dict, "each of 'advice'")):
        return None
    shares = (get(entry, "moves", dict) or {}).items()
    moves = {required(m, str, "a move"): required(s, float, "a share") for m, s in shares}
    return Advice(score=get(entry, "score", float), moves=moves)


def _write(record: Record) -> str:
    line = json.dumps(record.as_dict(), ensure_ascii=False)
    # Some readers of lines take these for line ends.
    for character in "\x85\u2028\u2029\ufeff":
        line = line.replace(character, f"\\u{ord(character):04x}")
    return line + "\n"


FORMAT = TextFormat("jsonl", None, _SIGNATURE, _read, _write)
