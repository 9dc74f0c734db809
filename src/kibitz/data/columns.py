"""Facts about games and plies that are worked out from a table's columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kibitz.games import GAMES
from kibitz.inputs.circumstances import LEAST_SECONDS, Circumstances
from kibitz.inputs.ratings import SCALES
from kibitz.records.record import COLOURS, OWN_SITE
from kibitz.records.table import lengths, numbers, per_ply, replace
from kibitz.time_control import SPEEDS, TimeControl

_SERVER = re.compile(
    rf"://|\.(com|org|net)\b|lichess|playchess|chess24|\b(fics|icc|internet|online|{OWN_SITE})\b"
)


def mapped(column: pa.ChunkedArray, function: Callable[[Any], Any]) -> NDArray[Any]:
    """`function` of every value, null included, called once for each distinct one."""
    distinct = pc.unique(column)
    results = np.array([function(value) for value in distinct.to_pylist()])
    return results.take(numbers(pc.index_in(column, distinct, skip_nulls=False)), axis=0)


def tally(table: pa.Table, *names: str) -> Counter[Any]:
    """How many rows have each value, or each tuple of values."""
    counts = table.group_by(names, use_threads=False).aggregate([([], "count_all")]).to_pydict()
    values = zip(*map(counts.get, names), strict=True) if len(names) > 1 else counts[names[0]]
    return Counter(dict(zip(values, counts["count_all"], strict=True)))


def plain_name(name: str | None) -> str:
    """So that "Karpov, Anatoly" is "KARPOV,Anatoly"."""
    return re.sub(r"[\s,.]+", "", unicodedata.normalize("NFKC", name or "").casefold())


def speeds(table: pa.Table) -> NDArray[np.str_]:
    """From the time control, or else the event's name; "" if neither says."""

    def of_control(text: str | None) -> str:
        control = TimeControl.parse(text)
        return control.speed if control else ""

    def of_event(event: str | None) -> str:
        return next((speed for speed in SPEEDS if speed in (event or "").lower()), "")

    by_control = mapped(table["time_control"], of_control)
    return np.where(by_control != "", by_control, mapped(table["event"], of_event))


def ratings(table: pa.Table) -> NDArray[np.int64]:
    """[2, games], in the order of `COLOURS`. An unknown one is 0."""
    return np.array([numbers(table[f"{colour}_rating"]) for colour in COLOURS], np.int64)


def rating_scales(table: pa.Table) -> NDArray[np.int64]:
    """For each game, an index into `SCALES`."""

    def is_a_place(site: str | None) -> bool:
        # Reports of professional events mark a server with INT, and keep the FIDE ratings.
        return site is not None and (site.endswith(" INT") or not _SERVER.search(site.lower()))

    # A server writes a time control, or strips a game of everything. A score sheet has names.
    no_site, no_control, no_name = (
        numbers(pc.is_null(table[name])) for name in ("site", "time_control", "white")
    )
    over_the_board = mapped(table["site"], is_a_place) | no_site & no_control & ~no_name
    is_fide = over_the_board & mapped(table["game"], lambda game: GAMES[game].has_fide_ratings)
    return np.where(is_fide, SCALES.index("fide"), SCALES.index("online"))


def ply_numbers(table: pa.Table) -> NDArray[np.int64]:
    """For every ply of every game, how many came before it."""
    plies = lengths(table["moves"])
    return np.arange(plies.sum()) - np.repeat(np.cumsum(plies) - plies, plies)


def black_moves(table: pa.Table) -> NDArray[np.bool_]:
    """For every ply of every game, whether black plays it."""
    opens = np.zeros(table.num_rows, bool)
    for name in pc.unique(table["game"]).to_pylist():
        is_own = numbers(pc.equal(table["game"], name))
        opens |= is_own & (mapped(table["start"], GAMES[name].opener) == "black")
    return np.asarray(np.repeat(opens, lengths(table["moves"])) ^ (ply_numbers(table) % 2 == 1))


def clocks(table: pa.Table) -> NDArray[np.float64]:
    """For every ply, the seconds left after it: as recorded, or from the times spent, or NaN."""
    plies, ply = lengths(table["moves"]), ply_numbers(table)
    recorded = per_ply(table, "clocks", np.nan).astype(np.float64)
    if not lengths(table["times"]).any():
        return recorded
    controls = mapped(table["time_control"], lambda text: TimeControl.parse(text) or [np.nan] * 3)
    base, increment, byoyomi = np.repeat(controls, plies, axis=0).T
    times = per_ply(table, "times", np.nan).astype(np.float64)
    spent = np.zeros(len(ply))
    for parity in (0, 1):
        own = np.where(ply % 2 == parity, np.nan_to_num(times), 0)
        total = np.cumsum(own)
        before_game = (total - own)[np.arange(len(ply)) - ply]
        spent += np.where(ply % 2 == parity, total - before_game, 0)
    derived = np.maximum(base + increment * (ply // 2 + 1) - spent, 0) + byoyomi
    return np.where(np.isnan(recorded) & ~np.isnan(times), derived, recorded)


def circumstances(table: pa.Table) -> NDArray[np.float32]:
    """[plies, 6] For every ply, the fields of `Circumstances`."""

    def of_control(text: str | None) -> NDArray[np.float32]:
        control = TimeControl.parse(text)
        start = control and control.base + control.byoyomi
        return Circumstances.of(control, start, start).row()

    plies, ply, rated = lengths(table["moves"]), ply_numbers(table), ratings(table)
    found = np.repeat(mapped(table["time_control"], of_control), plies, 0)
    _, _, clock, opponents_clock, knows_opponent, gap = found.T
    after = clocks(table).clip(min=LEAST_SECONDS)
    for column, back in ((clock, 2), (opponents_clock, 1)):
        column[:] = np.nan_to_num(np.where(ply < back, column + 0 * after, np.roll(after, back)))
    knows_opponent[:] = np.repeat(rated.min(0) > 0, plies)
    for_black = np.repeat(rated[COLOURS.index("black")] - rated[COLOURS.index("white")], plies)
    gap[:] = knows_opponent * np.where(black_moves(table), for_black, -for_black)
    return found


def with_rules(table: pa.Table, rules: str) -> pa.Table:
    """Gives `rules` to the games that name none."""
    return replace(table, "rules", pc.fill_null(table["rules"], rules))
