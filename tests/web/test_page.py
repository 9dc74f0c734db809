import json

import pytest
from helpers import write_games
from playwright.sync_api import expect

import kibitz
from kibitz.play import habits

expect.set_options(timeout=60_000)
HOSTILE = "</script><img src=x onerror=alert(1)>"
RECORD = f'[White "{HOSTILE}"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 {{ {HOSTILE} }} 4. Qxf7# 1-0'


def square(page, name):
    return page.locator(f'[data-square="{name}"]')


def click(page, *names):
    for name in names:
        square(page, name).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def moves(page):
    return page.locator(".moves:visible button")


def resume(page, game, played="", clocks=None, **setup):
    """As if the game had been left so."""
    side = "white" if game == "chess" else "black"
    setup = {"game": game, "model": game, "strength": "1", "side": side, "clock": ""} | setup
    saved = {"setup": setup, "moves": played.split(), "given": 0, "near": side, "clocks": clocks}
    page.evaluate("(game) => localStorage.setItem('kibitz.game', game)", json.dumps(saved))
    page.reload()
    page.wait_for_selector(f".board.{game}.live")


def test_chess_by_click_drag_and_keys_survives_a_reload(page):
    click(page, "e2")
    expect(page.locator(".target")).to_have_count(2)
    click(page, "e4")
    expect(moves(page)).to_have_count(2)
    square(page, "g1").drag_to(square(page, "f3"))
    expect(moves(page)).to_have_count(4)
    before = moves(page).all_inner_texts()
    assert before[::2] == ["e4", "Nf3"]
    page.reload()
    expect(moves(page)).to_have_text(before)
    with page.expect_download() as saved:
        press(page, "Download")
    assert next(kibitz.read(saved.value.path())).moves[::2] == ["e2e4", "g1f3"]

    press(page, "Undo")
    expect(moves(page)).to_have_count(2)
    page.locator('.cell[tabindex="0"]').focus()
    for key in ["ArrowDown"] * 2 + ["Enter", "ArrowUp", "Enter"]:
        assert page.locator(".cell:focus").count() == 1
        page.keyboard.press(key)
    expect(square(page, "e3")).to_be_focused()
    page.get_by_label("Type a move").fill("d4")
    page.keyboard.press("Enter")
    expect(square(page, "d2")).to_have_attribute("aria-label", "d2")
    press(page, "Resign")
    expect(page.locator(".status:visible")).to_have_text("You lost: resignation.")


def test_a_pawn_becomes_the_chosen_piece(page):
    resume(page, "chess", start="8/P6k/7p/8/8/8/8/K7 w - - 0 1")
    click(page, "a7", "a8")
    press(page, "white knight")
    expect(moves(page).first).to_have_text("a8=N")


def test_shogi_has_promotions_drops_and_handicaps(page):
    resume(page, "shogi", "7g7f 3c3d")
    click(page, "8h", "2b")
    press(page, "black promoted bishop")
    expect(moves(page).first).to_contain_text("７六歩")
    expect(moves(page).nth(2)).to_contain_text("角成")
    expect(moves(page)).to_have_count(4)
    click(page, "B*", "5e")
    expect(moves(page).nth(4)).to_contain_text("５五角")
    press(page, "Kanji or international pieces")
    expect(square(page, "1i")).to_have_text("L")

    page.get_by_text("New game").click()
    page.get_by_label("handicap").select_option(label="Two pieces 二枚落ち")
    press(page, "Start the game")
    expect(moves(page)).to_have_count(1)
    assert page.locator('[aria-label*=", white rook"]').count() == 0


def test_a_late_reply_does_not_bring_back_the_last_game(page):
    def hold_the_reply(route):
        held.append(route) if len(route.request.post_data_json["moves"]) == 2 else route.continue_()

    held = []
    page.route("**/api/position", hold_the_reply)
    with page.expect_request(lambda r: "position" in r.url and len(r.post_data_json["moves"]) == 2):
        click(page, "e2", "e4")
    page.evaluate("document.querySelector('details.panel').open = true")
    press(page, "Start the game")
    expect(moves(page)).to_have_count(0)
    with page.expect_request_finished():
        held[0].continue_()
    click(page, "e2")
    expect(page.locator(".target")).to_have_count(2)
    expect(moves(page)).to_have_count(0)


def test_a_forbidden_point_is_shown_and_cannot_be_played(page):
    resume(page, "gomoku", "g8 a1 i8 c1 h7 e1 h9 g1", rules="renju")
    expect(square(page, "h8")).to_have_attribute("aria-label", "h8, forbidden")
    click(page, "h8", "k12")
    expect(moves(page).nth(8)).to_have_text("k12")


def test_the_network_shows_its_thoughts_and_a_clock_runs_out(page):
    page.get_by_label("Show what the network thinks").check()
    expect(page.locator(".mark").first).to_be_visible()
    expect(page.get_by_role("img", name="By rating")).to_be_visible()
    expect(page.locator(".line").first).to_be_visible()
    resume(page, "chess", clocks={"white": 2, "black": 60}, clock="3+2")
    expect(page.locator(".status:visible")).to_have_text("You lost: on time.")


def test_a_pasted_record_is_reviewed_saved_and_tried_again(page, tmp_path):
    page.get_by_role("link", name="Review").click()
    page.locator("textarea:visible").fill(RECORD)
    press(page, "Read the text")
    with page.expect_download() as saved:
        press(page, "Save as a page")
    saved.value.save_as(tmp_path / "a.html")
    page.reload()
    page.locator("td").get_by_role("button", name="3… Nf6??").click()
    expect(page.locator(".verdict")).to_contain_text(
        "for the players that the model chess learnt from"
    )
    press(page, "Try again from here")
    expect(page.locator(".status:visible")).to_have_text("Your move, after Qh5.")

    page.goto((tmp_path / "a.html").as_uri())
    graph = page.locator(".graph")
    graph.click(position={"x": graph.bounding_box()["width"] * 6 / 7, "y": 20})
    expect(page.locator(".status")).to_have_text("3… Nf6?? is a blunder")
    expect(page.locator(".comment")).to_have_text(HOSTILE)
    expect(page.locator(".player b").last).to_have_text(HOSTILE)
    assert page.locator("img").count() == 0


def test_a_players_games_are_coached(page):
    page.get_by_role("link", name="Review").click()
    missed = '[White "Pupil"]\n[Black "{}"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. a3 Nxh5 0-1\n\n'
    page.locator("textarea:visible").fill(missed.format("One") + missed.format("Two"))
    press(page, "Read the text")
    page.get_by_label("Or all the games of").fill("Pupil")
    press(page, "Review the player")
    puzzle = page.locator(".cards").last
    expect(puzzle).to_contain_text("Games 1, 2, against One")
    puzzle.get_by_text("Answer").click()
    expect(puzzle.get_by_role("button", name="Qxf7#")).to_be_visible()
    with page.expect_download() as saved:
        press(page, "Download the puzzles (PGN)")
    assert next(kibitz.read(saved.value.path())).start


def test_a_scouting_report_can_be_walked_and_keeps_names_as_text(page, tmp_path):
    lines = ["e4 e5 Nf3 Nc6 Bc4", "e4 e5 Nf3 Nc6 Bb5", "Nf3 Nc6 e4 e5 Bb5"]
    games = [
        kibitz.Record(game="chess", moves=each.split(), players={"black": HOSTILE}, tags={"Opening": HOSTILE})
        for each in lines
    ]  # fmt: skip
    kibitz.write(games, tmp_path / "a.jsonl")
    kibitz.write_review(kibitz.scout(tmp_path / "a.jsonl", HOSTILE), tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    tree = page.locator(".explorer table")
    for move in ("Nf3", "Nc6", "e4", "e5"):
        tree.get_by_role("button", name=move).click()
    expect(page.locator(".explorer .better-line")).to_have_text("Starte4e5Nf3Nc6")
    expect(tree.locator("tbody tr").first).to_contain_text("Bb52")
    expect(page.locator("h2").first).to_contain_text(HOSTILE)
    assert page.locator("img").count() == 0


def test_a_tiny_model_is_trained_and_played(page, tmp_path):
    page.get_by_role("link", name="Train").click()
    games = write_games(tmp_path / "a.sgf", "gomoku", 40, plies=10)
    page.locator(".narrow input[type=file]").set_input_files(games)
    expect(page.get_by_text("Read 40 games (gomoku).")).to_be_visible()
    page.get_by_label("Start from").select_option("")
    page.get_by_label("Minutes").fill("0.03")
    press(page, "Train")
    page.get_by_role("button", name="Play it").click(timeout=180_000)
    page.wait_for_selector(".board.gomoku.live")
    click(page, "h8")
    expect(moves(page)).to_have_count(2)
    expect(page.locator(".player:visible").first).to_contain_text("my-gomoku-1")


@pytest.mark.parametrize("game", ["chess", "shogi", "gomoku"])
def test_it_fits_a_phone(page, game):
    page.set_viewport_size({"width": 360, "height": 740})
    resume(page, game)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator(".board:visible").bounding_box()["width"] > 330


def test_move_numbers_follow_the_fen_in_play_and_in_a_review(page):
    resume(page, "chess", "h6 h3 Kh7", start="6k1/5ppp/8/8/8/8/R4PPP/6K1 b - - 0 31")
    expect(page.locator(".number:visible")).to_have_text(["31", "32"])
    press(page, "Review")
    page.locator(".reviewed").get_by_role("button", name="Kh7").first.click()
    expect(page.locator(".reviewed .status")).to_contain_text("32… Kh7")
    expect(page.locator(".reviewed .number")).to_have_text(["31", "32"])


def test_a_flag_against_a_bare_king_is_a_draw(page):
    start = "7k/8/8/8/8/8/2Q5/K7 w - - 0 1"
    resume(page, "chess", clocks={"white": 2, "black": 60}, clock="3+2", start=start)
    expect(page.get_by_role("status").first).to_contain_text("A draw: time ran out")


def test_a_draw_can_be_offered_and_taken(page):
    dead_level = "8/5pk1/6p1/7p/r6P/6P1/4RPK1/8 w - - 0 45"
    resume(page, "chess", start=dead_level, strength="4", clock="30+20", clocks={"white": 99, "black": 99})  # fmt: skip
    press(page, "Offer a draw")
    expect(page.locator(".status:visible")).to_contain_text("Your offer of a draw goes with it.")
    click(page, "e2", "e3")
    expect(page.locator(".status:visible")).to_have_text("A draw: agreed.")
    with page.expect_download() as saved:
        press(page, "Download")
    game = next(kibitz.read(saved.value.path()))
    assert (game.ending, game.ratings, game.time_control) == (
        "agreement",
        {"black": 1800},
        "1800+20",
    )


def test_a_bot_resigns_and_offers_draws(page, monkeypatch):
    def always(ending):
        monkeypatch.setattr(habits, "chances", lambda _, asked, __: [asked == ending])

    always("agreement")
    click(page, "e2", "e4")
    expect(page.locator(".status:visible")).to_contain_text("A draw is offered.")
    press(page, "Accept the draw")
    expect(page.locator(".status:visible")).to_have_text("A draw: agreed.")
    press(page, "Undo")
    expect(moves(page)).to_have_count(0)
    always("resignation")
    click(page, "e2", "e4")
    expect(page.locator(".status:visible")).to_have_text("You won: resignation.")
