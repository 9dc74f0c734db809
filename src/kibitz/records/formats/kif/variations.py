"""The 変化 sections below a game's moves."""

import re
from dataclasses import dataclass, field

from kibitz.games.japanese import normal
from kibitz.records.formats.kif.moves import Moves
from kibitz.records.formats.shogi_replay import Replay
from kibitz.records.items import Draft


@dataclass
class Section:
    #: Where its heading stands in the file.
    line: int
    #: What follows 変化：.
    heading: str
    lines: list[tuple[int, str]] = field(default_factory=list)


@dataclass
class _Line:
    #: Of its first move.
    ply: int
    #: None if it has no place in the tree.
    draft: Draft | None
    is_whole: bool


def attach_all(game: Draft, sections: list[Section], first: int) -> None:
    """Each branches from the latest line that began earlier. `first` numbers the game's start."""
    path = [_Line(0, game, is_whole=True)]
    for section in sections:
        found = re.match(r"\d{1,5}", normal(section.heading))
        ply = int(found[0]) - first if found else 0
        if ply > 0:
            _close(path, ply)
        try:
            if ply < 1 or not (parent := path[-1].draft):
                raise ValueError(f"変化：{section.heading[:40]} branches from no known move")
            path.append(_read(section, parent.branch(ply), first))
        except ValueError as cause:
            game.losses.append((section.line, f"a variation was left out: {cause}"))
            path.append(_Line(max(ply, 1), None, is_whole=False))
    _close(path, 1)


def _close(path: list[_Line], ply: int) -> None:
    """Hands each line that cannot hold a variation at `ply` to the one that it came from."""
    while len(path) > 1:
        last = path[-1]
        # What lies past the end of a broken line belongs to its lost part, and not to its parent.
        ends_before = last.is_whole and last.draft and last.draft.board.ply + 1 < ply
        if last.ply < ply and not ends_before:
            return
        path.pop()
        if last.draft and (parent := path[-1].draft):
            parent.attach(last.draft)


def _read(section: Section, draft: Draft, first: int) -> _Line:
    replay = Replay(draft)
    moves, at = Moves(replay, first + draft.fork), section.line
    try:
        for number, line in section.lines:
            at = at if replay.illegal else number
            if line[0] in "*&":
                annotate(replay, line)
            else:
                moves.take(normal(line))
    except ValueError as cause:
        return _Line(draft.fork + 1, replay.cut_short(cause, at), is_whole=False)
    return _Line(draft.fork + 1, replay.finish(at), is_whole=not replay.illegal)


def annotate(replay: Replay, line: str) -> None:
    """For a line that begins with * or &."""
    if line[0] == "*":
        replay.comment(line[1:])
    else:
        replay.bookmark(line)
