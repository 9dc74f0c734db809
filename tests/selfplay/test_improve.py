import csv
from pathlib import Path

import pytest

import kibitz
from kibitz import KibitzError
from kibitz.selfplay import cycle


def test_it_learns_from_nothing_and_resumes(tmp_path, monkeypatch):
    monkeypatch.setattr(cycle, "_LEAST_PLAYING", 0.5)
    monkeypatch.setattr(cycle, "_NEW_PLAYING_SHARE", 0)
    monkeypatch.setattr(cycle.Cycle, "has_time", property(lambda self: len(self.rounds.done) < 2))
    output, work = tmp_path / "nine.kibitz", tmp_path / "nine.kibitz.unfinished"
    options = {"game": "gomoku", "size": 9, "minutes": 10, "nodes": 8}

    def stop(_):
        if (work / "2.jsonl").exists():
            raise KeyboardInterrupt

    stopped = kibitz.improve(None, output, on_progress=stop, curves=tmp_path / "a.png", **options)
    assert stopped.interrupted and [each.accepted for each in stopped.rounds] == [True]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    info = kibitz.load(output).info
    assert (info["size"], info["rules"], info["play"]["imitates"]) == (9, "freestyle", False)
    with pytest.raises(KibitzError, match="another run"):
        kibitz.improve(None, output, **options | {"size": 11})

    kept, journals = (work / "2.jsonl").read_text(), []

    def watch(_):
        journals.append((work / "2.jsonl").read_text())

    made = kibitz.improve(None, output, on_progress=watch, curves=tmp_path / "a.csv", **options)
    assert journals[-1].startswith(kept)
    first, second = made.rounds
    assert first == stopped.rounds[0] and second.match_games >= 20
    assert second.accepted == (second.score > 0.5 - 0.5 / second.match_games**0.5)
    assert second.elo_games == second.match_games * second.accepted
    assert (kibitz.load(output).info == info) != second.accepted
    assert len(list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))) == 2
    assert not work.exists()


def test_elo_comes_from_a_fresh_match_against_the_first_network(tmp_path, monkeypatch):
    """Every choosing match flatters, and the second turns its network down."""
    scores = iter([(18, 0, 2), (11, 0, 9), (2, 0, 18), (17, 0, 3), (12, 0, 8)])
    opponents = []

    def match(self, new, old, *_):
        opponents.append(Path(old.name).stem)
        return kibitz.MatchResult.of(*next(scores))

    def trained(self, number, *_):
        kibitz.load("gomoku").save(self.rounds.path(number, "kibitz"))
        return self.rounds.network(number)

    monkeypatch.setattr(cycle.Journal, "fill", lambda *_: None)
    monkeypatch.setattr(cycle.Cycle, "_match", match)
    monkeypatch.setattr(cycle.Cycle, "_trained", trained)
    monkeypatch.setattr(cycle.Cycle, "has_time", property(lambda self: len(self.rounds.done) < 3))
    made = kibitz.improve("gomoku", tmp_path / "m.kibitz", minutes=1, curves=tmp_path / "a.csv")
    assert opponents == ["0", "0", "1", "1", "0"]
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [round(float(each["elo"])) for each in rows] == [35, 35, 70]
    assert all(each.elo_low < 0 < each.elo_high for each in made.rounds)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "m.kibitz"]


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (None, {}, "Name a model"),
        ("chess", {"game": "shogi"}, "is a chess model"),
        ("chess", {"nodes": 1}, "--nodes must be"),
        ("chess", {"minutes": 0}, "--minutes must be"),
    ],
)
def test_mistakes_are_named_before_any_work(tmp_path, model, options, message):
    with pytest.raises(KibitzError, match=message):
        kibitz.improve(model, tmp_path / "m.kibitz", **{"minutes": 1} | options)
    assert not list(tmp_path.iterdir())
