import runpy
from pathlib import Path

import pytest
from babel.messages.catalog import Catalog

from kibitz.language import LANGUAGES, catalogue
from kibitz.language.phrases import PLACEHOLDER

TOOL = runpy.run_path(str(Path(__file__).parents[2] / "tools" / "catalogue.py"))
SCRIPT = """
el("p", [t("outer {x}", { x: f(t('inner')), y: "no" }), ...t("spread"), `it's ${t("within")}`]);
tc(view.game, "any game"); tc("shogi", "one game"); later(
  "two " + "lines",
); tn("one", "many", n); t(word); t(NAMES["no"]); t("no" + x); split("no"); tc(game, word, "no");
"""


def key(context, template):
    return f"{context}\x04{template}" if context else template


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_message_is_translated(language):
    """Run tools/catalogue.py, and fill in what it lists."""
    used = {key(each.context, each.template) for each in TOOL["uses"]()}
    assert sorted(used - set(catalogue(language))) == []


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_no_translation_has_a_placeholder_that_its_template_lacks(language):
    plurals = {each.template: each.many for each in TOOL["uses"]() if each.many}
    for template, text in catalogue(language).items():
        known = PLACEHOLDER.findall(template + plurals.get(template, ""))
        assert set(PLACEHOLDER.findall(text)) <= set(known), template


def test_the_tool_finds_nested_calls_and_keeps_only_what_is_used(tmp_path):
    (tmp_path / "web" / "static").mkdir(parents=True)
    (tmp_path / "web" / "static" / "a.js").write_text(SCRIPT)
    (tmp_path / "a.py").write_text('phrase("a {x}", x=f([g(phrase_in(game, "b"))]), y="no")')
    old = Catalog("ja")
    for context, template in ((None, "gone"), (None, "b"), ("shogi", "b"), ("shogi", "inner")):
        old.add(template, "訳", context=context)
    new = [each for each in TOOL["updated"](old, TOOL["uses"](tmp_path)) if each.id]
    assert [key(each.context, each.id) for each in new if each.string == "訳"] == [
        "b",
        "shogi\x04b",
    ]
    assert {key(each.context, each.id) for each in new} == {
        "a {x}", "b", "shogi\x04b", "outer {x}", "inner", "spread", "within", "any game",
        "shogi\x04one game", "two lines", ("one", "many"),
    }  # fmt: skip
