"""Training on the page. Each run starts PyTorch, so each test here covers much."""

import shutil
import time
from pathlib import Path

from driving import click, downloaded, drop, moves, press, status, trouble, visit
from helpers import write_games
from playwright.sync_api import expect

import kibitz

FORMATS = Path(__file__).parents[1] / "formats"
LONG = 180_000


def test_a_game_is_chosen_and_a_run_is_seen_and_stopped_from_another_browser(server, open_page, tmp_path):  # fmt: skip
    page, other = open_page(server), open_page(server)
    chess = write_games(tmp_path / "a.pgn", "chess", 40, plies=10)
    drop(page, chess, write_games(tmp_path / "b.sgf", "gomoku", 120, plies=10))
    choice = page.locator(".field", has_text="Game").locator("select").first
    expect(choice.locator("option")).to_have_text(["Gomoku (120)", "Chess (40)"])
    page.get_by_label("Minutes").fill("60")
    press(page, "Train")
    expect(page.get_by_role("button", name="Stop and keep it")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Training…")).to_be_visible(timeout=LONG)
    visit(other, "new")
    other.locator("#activity").get_by_role("button", name="Stop and keep it").click()
    expect(status(page)).to_have_text("my-gomoku-1 is ready.", timeout=LONG)
    expect(page.locator("th")).to_contain_text(["The model it began as", "Gain"])
    press(page, "Play it")
    click(page, "h8")
    expect(moves(page)).to_have_count(2)
    expect(page.locator(".player").first).to_contain_text("my-gomoku-1")


def test_spellings_are_ticked_and_a_late_stop_loses_nothing(process, open_page, tmp_path):
    page = open_page(process)
    files = [
        write_games(tmp_path / f"{at}.pgn", "chess", 6, first_seed=10 * at, plies=8, players={"white": name})
        for at, name in enumerate(["Ann Lee", "Lee, A."])
    ]  # fmt: skip
    drop(page, *files)
    page.get_by_label("Ann Lee").check()
    page.get_by_label("Minutes").fill("0.02")
    press(page, "Train")
    expect(trouble(page)).to_contain_text("A bot needs 10 different games, and Ann Lee has 6.")
    assert process.listed("training") == []
    page.get_by_label("Lee, A.").check()
    press(page, "Train")
    page.wait_for_selector("progress")
    number = process.listed("training")[0]["id"]
    while (job := process.api(f"jobs/{number}"))["progress"] < 1:
        assert job["state"] == "running", job
        time.sleep(0.02)
    process.api(f"jobs/{number}", method="DELETE")
    expect(status(page)).to_have_text("Ann-Lee-1 is ready.", timeout=LONG)

    process.kill()
    shutil.copy(FORMATS / "bot-shogi.kibitz", process.folder)
    process.start()
    page.reload()
    assert kibitz.load(downloaded(page, "Download").path()).info["person"]["name"] == "Ann Lee"
    visit(page, "library/bots")
    for name in ("bot-shogi", "Ann-Lee-1"):
        row = page.locator(".entry", has_text=name)
        expect(row.get_by_role("button")).to_have_text(["Play it", "Download", "Rename", "Delete"])
    row.get_by_role("button", name="Play it").click()
    expect(page.locator(".player").first).to_contain_text("Ann Lee")
