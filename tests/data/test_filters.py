import pytest
from helpers import random_record, read_all

import kibitz
from kibitz import Filters, KibitzError

RECORDS = {
    "club": random_record(
        "chess", 0, 20, players={"white": "Karpov, Anatoly", "black": "Tal"}, ratings={"white": 1400, "black": 1699},
        date="2018-06-15", time_control="60+3", ending="resignation", clocks=[60, 60, 40, 29, 10, 31],
    ),
    "bullet": random_record(
        "chess", 1, 10, players={"white": "tal", "black": "KARPOV,An"}, ratings={"white": 1500, "black": 1700},
        date="2018", time_control="120+1", ending="time",
    ),
    "Rated Bullet game": random_record("chess", 2, 4, ratings={"white": 1500}, date="2020-01-01"),
    "shuffled": random_record("chess", 3, 5, rules="chess960", start="4k3/4p3/8/8/8/8/4P3/4K3 b - - 0 1"),
    "shogi": random_record("shogi", 0, 6, time_control="100+0 byoyomi 10", times=[50, 1, 45, 1, 9, 1]),
    "unnamed": random_record("gomoku", 0, 8),
    "small": random_record("gomoku", 1, 8, rules="freestyle", size=9),
}  # fmt: skip


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("filters") / "games.jsonl"
    kibitz.write(
        [kibitz.Record(**vars(record) | {"event": name}) for name, record in RECORDS.items()], path
    )
    return path


@pytest.mark.parametrize(
    ("filters", "events"),
    [
        ({"game": "gomoku"}, ["unnamed", "small"]),
        ({"rules": "chess960"}, ["shuffled"]),
        ({"rules": "standard", "game": "chess"}, ["club", "bullet", "Rated Bullet game"]),
        ({"rules": "renju"}, ["unnamed"]),
        ({"size": 9}, ["small"]),
        ({"ratings": "1400-1699"}, ["club"]),
        ({"ratings": (1400, 1700)}, ["club", "bullet"]),
        ({"ratings": "1450-"}, ["bullet"]),
        ({"player": "TAL"}, ["club", "bullet"]),
        ({"player": ["karpov anatoly"]}, ["club"]),
        ({"min_length": 10}, ["club", "bullet"]),
        ({"max_length": 4}, ["Rated Bullet game"]),
        ({"since": "2018-6"}, ["club", "Rated Bullet game"]),
        ({"until": "2018"}, ["club", "bullet"]),
        ({"until": "2018-06"}, ["club"]),
        ({"speed": ["blitz", "rapid"]}, ["club", "shogi"]),
        ({"no_bullet": True, "game": "chess"}, ["club", "shuffled"]),
        ({"ending": "time"}, ["bullet"]),
        ({"no_ending": ["time", "unknown"]}, ["club"]),
        ({"min_ply": 10}, ["club"]),
    ],
    ids=str,
)
def test_games(path, filters, events):
    assert [game.event for game in read_all(path, **filters)[0]] == events


@pytest.mark.parametrize(
    ("filters", "positions"),
    [
        ({"game": "chess"}, 39),
        ({"game": "chess", "min_ply": 4}, 16 + 6 + 1),
        ({"game": "chess", "side": "first"}, 10 + 5 + 2 + 2),
        ({"player": ["Karpov, Anatoly", "Karpov,An"]}, 10 + 5),
        ({"player": "Tal", "side": "second"}, 10),
        ({"ratings": "1400-1699", "min_clock": 30}, 18),
        ({"game": "shogi", "min_clock": 30}, 4),
    ],
    ids=str,
)
def test_plies_are_the_same_in_every_command(path, tmp_path, tiny_model, filters, positions):
    chosen = Filters(**filters)
    assert kibitz.describe(path, filters=chosen)["positions"] == positions
    prepared = kibitz.prepare(path, tmp_path / "set", filters=chosen)
    assert prepared.positions == positions
    model = tiny_model(prepared.game)
    assert kibitz.evaluate(model, path, filters=chosen).positions == positions
    assert kibitz.evaluate(model, tmp_path / "set").positions == positions


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"ratings": "2800-2900"}, "--ratings 2800-2900 leaves none of the 7 games"),
        ({"ratings": (2800, 2900)}, "--ratings 2800-2900 leaves none"),
        (
            {"ending": "time", "no_bullet": True},
            "--ending time leaves none of the 5 games that the other",
        ),
        ({"player": "Karpof"}, "nearest names are 'KARPOV,An'"),
        ({"min_ply": 99}, "--min-ply 99"),
    ],
)
def test_a_filter_that_leaves_nothing_is_named(path, filters, message):
    with pytest.raises(KibitzError, match=message):
        list(kibitz.read(path, filters=Filters(**filters)))


@pytest.mark.parametrize(
    "filters",
    [{"ratings": "1500"}, {"ratings": "1700-1400"}, {"since": "01/02/2024"}, {"speed": "fast"}, {"side": "white"}, {"min_ply": -1}, {"game": "chess", "rules": "renju"}],
    ids=str,
)  # fmt: skip
def test_bad_values_name_their_flag(filters):
    with pytest.raises(KibitzError, match=f"--{list(filters)[-1].replace('_', '-')} "):
        Filters(**filters)


def test_describe(path):
    found = kibitz.describe([path, path])
    assert (found["games"], found["repeats"]) == (14, 7)
    assert found["kinds"] == {"chess": 8, "gomoku": 4, "shogi": 2}
    assert found["ratings"] == {"games": 4, "low": 1400, "median": 1500, "high": 1700}
    assert found["dates"] == {"first": "2018", "last": "2020-01-01"}
    assert found["players"]["Tal"] == 2
