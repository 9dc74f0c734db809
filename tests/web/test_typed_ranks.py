import pytest
from playwright.sync_api import expect

from kibitz.web.requests import MoveRequest


def test_a_rank_is_typed_for_a_shogi_opponent(page):
    page.locator("[name=game]").select_option("shogi")
    page.locator("[name=strength]").select_option("rating")
    page.get_by_label("Rating or rank", exact=True).fill("３級")
    page.locator("[name=side]").select_option("white")
    with page.expect_response("**/move") as answer:
        page.get_by_role("button", name="Start the game").click()
    assert (answer.value.request.post_data_json["rating"], answer.value.status) == ("3級", 200)
    expect(page.get_by_text("kibitz 3級")).to_be_visible()


def test_a_typed_rating_cannot_add_options():
    with pytest.raises(ValueError, match="rating"):
        MoveRequest(game="shogi", rating="1d,nodes=99999")
