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
    return games(text, r"\{", partial(_game, assumptions=text.assumptions, whole=text.whole))


def _game(values: dict[str, Any], assumptions: Assumptions, *, whole: bool) -> Draft:
    game = get(values, "game", str) or assumptions.game
    if game is None:
        raise ValueError("it does not name its 'game'")
    rules, size = get(values, "rules", str), get(values, "size", int)
    if game == "gomoku":
        rules, size = rules or assumptions.gomoku_rules, size or assumptions.size
    start = Board(game, get(values, "start", str), rules, size)
    draft = Draft(start.copy())
    play_moves(draft.board, _moves(values))
    _read_notes(values, draft)
    tags = {key: get(values, key, str) for key in ("date", "time_control", "event", "site")}
    for colour in COLOURS:
        tags[colour] = get(get(values, "players", dict) or {}, colour, str)
        rating = get(get(values, "ratings", dict) or {}, colour, float)
        tags[f"{colour}_rating"] = f"{rating or 0:.0f}"
    draft.tags = {name: value for name, value in tags.items() if value}
    if entries := get(values, "advice", list):
        draft.advice = packed(draft.board, start, list(map(_advice, entries)))
    if whole:
        for name, value in (get(values, "tags", dict) or {}).items():
            draft.other_tags[required(name, str, "a tag")] = required(value, str, "each of 'tags'")
        _read_variations(values, draft)
    return draft


def _moves(values: dict[str, Any]) -> list[str]:
    moves = required(values.get("moves"), list, "'moves'")
    return [required(move, str, "a move") for move in moves]


def _read_notes(values: dict[str, Any], draft: Draft) -> None:
    """What a game and a variation both have."""
    draft.winner, draft.ending = get(values, "winner", str), get(values, "ending", str)
    if draft.winner not in (*COLOURS, "draw", None):
        raise ValueError("'winner' must be black, white, draw or null")
    draft.clocks, draft.times, draft.evals = (
        [optional(value, float, f"each of {key!r}") for value in get(values, key, list) or ()]
        for key in ("clocks", "times", "evals")
    )
    draft.comments = [
        optional(text, str, "a comment") for text in get(values, "comments", list) or ()
    ]
    draft.intro, draft.outro = get(values, "intro", str), get(values, "outro", str)
    draft.marks = [
        [required(mark, str, "a mark") for mark in optional(marks, list, "each of 'marks'") or ()]
        or None
        for marks in get(values, "marks", list) or ()
    ]


def _read_variations(values: dict[str, Any], draft: Draft) -> None:
    for entry in get(values, "variations", list) or ():
        try:
            entry = required(entry, dict, "a variation")
            line = draft.branch(required(entry.get("ply"), int, "a variation's 'ply'"))
            play_moves(line.board, _moves(entry))
            _read_notes(entry, line)
        except ValueError as cause:
            draft.losses.append((None, f"a variation was left out: {cause}"))
            continue
        _read_variations(entry, line)
        draft.attach(line)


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


FORMAT = TextFormat("jsonl", None, _SIGNATURE, _read, _write, declaration=rb'[\s\[]*\{\s*"\w+"\s*:')
