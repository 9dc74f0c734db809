"""The reference pages say what the code does."""

import dataclasses
import importlib
import re

import pytest
from helpers import random_record, write_games
from manual import ROOT

import kibitz
from kibitz.analysis.coaching import digests, priorities, strength, tallies
from kibitz.analysis.explaining.arrows import Arrow
from kibitz.analysis.openings.opening import Formation, Opening
from kibitz.analysis.profile import PlayerRating
from kibitz.analysis.puzzles.misses import Miss
from kibitz.analysis.review.timing import MoveTime
from kibitz.analysis.scouting import errors, groups, repertoire, report, traps
from kibitz.data.filters import ENDINGS
from kibitz.experiments import results
from kibitz.model import curves, evaluating
from kibitz.records.table import SCHEMA

REFERENCE = ROOT / "docs" / "reference"


@pytest.mark.parametrize("name", ["commands.md", "python.md"])
def test_a_generated_page_is_up_to_date(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    generated = importlib.import_module("reference").generated(name)
    is_current = (REFERENCE / name).read_text("utf-8") == generated
    assert is_current, f"docs/reference/{name} is out of date. Run: python tools/reference.py"


def documented(page, column=0):
    """The names in one column of the tables under each heading."""
    found = {}
    for section in re.split(r"^#+ ", (REFERENCE / page).read_text("utf-8"), flags=re.MULTILINE):
        heading, *lines = section.split("\n")
        cells = " ".join(line.split("|")[column + 1] for line in lines if line.startswith("|"))
        if names := set(re.findall(r"`([\w-]+)`", cells)):
            found[heading] = names
    return found


def keys(kind):
    return {each.name for each in dataclasses.fields(kind)}


def test_the_json_keys_are_the_real_ones(tmp_path):
    """A new key is either documented, or subtracted here to keep it internal."""
    record = random_record("chess", 0, plies=0)
    exercise = kibitz.Exercise(kind="puzzle", question=record, colour="white", score=1, line=[], line_notation=[])  # fmt: skip
    puzzles = kibitz.Puzzles("chess", [exercise], 1).as_dict()
    overview = kibitz.describe(write_games(tmp_path / "games.jsonl", "chess", 1))
    drawing = {"is_missed", "squares", "arrows", "threat", "line_marks", "refutation_marks"}
    assert documented("json.md") == {
        "convert": keys(kibitz.Report),
        "A problem": keys(kibitz.Problem),
        "prepare": keys(kibitz.Prepared) - keys(kibitz.Report),
        "Information on records": set(overview) - keys(kibitz.Report),
        "Information on a model": set(kibitz.load("chess").info),
        "eval": keys(kibitz.Breakdown) - keys(kibitz.Evaluation),
        "Scores": keys(kibitz.Evaluation),
        "A difference": keys(kibitz.Comparison),
        "The table of positions": set(evaluating._COLUMNS),
        "train": keys(kibitz.TrainingReport),
        "A bot's person": keys(kibitz.Personal),
        "predict": keys(kibitz.Prediction),
        "match": keys(kibitz.MatchResult),
        "generate": keys(kibitz.Generated),
        "improve": keys(kibitz.Improved),
        "A round": keys(kibitz.Round),
        "experiment": keys(kibitz.Experiment),
        "An experiment's plan": keys(results.Plan)
        - {"request", "device", "expected_minutes", "game_notes", "kibitz_version"},
        "An estimate": keys(results.RateEstimate),
        "A claim": keys(results.Claim),
        "An experiment's match": keys(results.MatchSummary),
        "review": set(kibitz.Review(record, []).as_dict()),
        "A reviewed move": keys(kibitz.ReviewedMove) - drawing,
        "What shows a reason": keys(kibitz.ReviewedMove) & drawing,
        "An arrow": keys(Arrow),
        "A game's opening": keys(Opening),
        "A shogi formation": keys(Formation),
        "A side's summary": keys(kibitz.SideSummary),
        "A move's time": keys(MoveTime),
        "A player's report": keys(kibitz.Coaching) - {"reviews", "digests"},
        "A player's rating": keys(PlayerRating),
        "An estimated rating": keys(strength.RatingEstimate),
        "A tally": keys(tallies.MoveTally),
        "A player's results": keys(tallies.GameResults),
        "A priority": keys(priorities.Priority),
        "A priority's practice": keys(priorities.Practice),
        "An example": keys(digests.Example),
        "A miss": keys(Miss) - keys(digests.Example),
        "puzzles": set(puzzles),
        "An exercise": set(puzzles["exercises"][0]),
        "scout": keys(kibitz.Scouting),
        "A scouted side": keys(report.ScoutedSide),
        "A scouted opening": keys(groups.OpeningGroup),
        "A branch": keys(repertoire.Branch),
        "A repeated error": keys(errors.OpeningError) - {"colour"},
        "A trap": keys(traps.Trap) - {"colour"},
        "curves": set(curves._COLUMNS),
    }


def test_the_formats_keys_are_the_real_ones():
    assert documented("formats.md")["The keys of a game"] == keys(kibitz.Record)
    assert documented("formats.md")["The columns of a dataset"] == set(SCHEMA.names)
    assert documented("formats.md", column=1)["Endings"] == {*ENDINGS, "ending"} - {"unknown"}


def test_every_public_route_is_documented():
    """tests/test_surface.py holds surface.txt to the server's real routes."""

    def routes(text):
        return set(re.findall(r"(?:GET|POST|PUT|DELETE) /api/[\w/]+", text))

    pinned = re.sub(r"\{\w+\}", "ID", (ROOT / "tests" / "surface.txt").read_text("utf-8"))
    page = (REFERENCE / "http-api.md").read_text("utf-8")
    assert routes(page) - {"GET /api/openapi"} == routes(pinned)
