"""The first inputs of each of the fuzzer's runs."""

import fuzz
import pytest

from kibitz.records.formats import TEXT_FORMATS


@pytest.mark.parametrize("name", fuzz.TARGETS)
def test_mutated_files_are_read_or_refused(name):
    for _, error in fuzz.failures(name, seed=0, runs=150):
        if error:
            raise error


def test_every_text_format_is_fuzzed():
    assert {each.name.lower().replace(" ", "-") for each in TEXT_FORMATS} <= set(fuzz.TARGETS)


def test_the_deeper_checks_can_fail(monkeypatch):
    monkeypatch.setattr(fuzz.Tactics, "_encode", None)
    assert any(error for _, error in fuzz.failures("pgn", seed=0, runs=40))
