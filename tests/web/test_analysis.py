"""The analysis board, and setting up a position."""

import pytest
from driving import click, downloaded, moves, press, square, status, trouble, type_move, visit
from playwright.sync_api import expect

import kibitz

FEN = "6k1/5ppp/8/8/8/8/R4PPP/6K1 b - - 0 31"
SFEN = "lnsgkgsnl/1r5b1/ppppppppp/9/9/2P6/PP1PPPPPP/1B5R1/LNSGKGSNL w - 2"


def test_moves_are_tried_kept_exported_and_deleted(page, tmp_path):
    (tmp_path / "a.pgn").write_text("1. e4 e5 (1... c5 { Mine. }) 2. Nf3 *")
    page.server.imported(tmp_path / "a.pgn")
    visit(page, "games/2?ply=1")
    expect(page.locator(".insight")).to_contain_text("Best lines, with Black's chances")
    expect(page.get_by_role("img", name="By rating")).to_be_visible()
    click(page, "c7", "c5")
    expect(page.locator(".comment")).to_have_text("Mine.")
    type_move(page, "c3")
    expect(moves(page)).to_have_text(["1. e4", "e5", "1… c5", "2. c3", "2. Nf3"])
    page.reload()
    expect(page.locator(".tree [aria-current=true]")).to_have_text("2. c3")
    record = next(kibitz.read(downloaded(page, "Download").path()))
    assert (len(record.moves), record.variations[0].moves) == (3, ["c7c5", "c2c3"])
    page.locator(".line button").nth(1).click()
    expect(moves(page)).to_have_count(7)
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(square(page, "c3")).to_have_class("cell last")
    press(page, "Delete from here")
    expect(moves(page)).to_have_count(4)
    press(page, "Play from here")
    expect(status(page)).to_have_text("Your move, after c5.")


def test_buttons_are_for_the_chosen_move_before_its_position_has_come(page, tmp_path):
    (tmp_path / "a.pgn").write_text("1. e4 e5 *")
    page.server.imported(tmp_path / "a.pgn")
    visit(page, "games/2?ply=1")
    expect(square(page, "e4")).to_have_class("cell last")
    held = []
    page.route("**/api/position", lambda route: held.append(route), times=1)
    page.keyboard.press("ArrowRight")
    while not held:
        page.wait_for_timeout(50)
    press(page, "Play from here")
    held[0].continue_()
    expect(status(page)).to_have_text("Your move, after e5.")


def test_a_position_is_set_up_and_played_from(page):
    visit(page, "board")
    press(page, "Clear")
    for piece, at in [("white king", "g6"), ("white rook", "a1")]:
        press(page, piece)
        click(page, at)
    press(page, "Play from here")
    expect(trouble(page)).to_contain_text("Cannot set up the chess board")
    press(page, "black king")
    click(page, "g8")
    press(page, "Play from here")
    expect(status(page)).to_have_text("Your move.")
    click(page, "a1", "a8")
    expect(status(page)).to_have_text("You won: checkmate.")


def test_shogi_hands_and_stones_are_set_up_too(page):
    visit(page, "board?game=shogi")
    press(page, "Take a piece away")
    click(page, "2h")
    press(page, "black king")
    click(page, "r*")
    expect(page.locator("textarea")).to_have_value("lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B7/LNSGKGSNL b r 1")  # fmt: skip
    visit(page, "board?game=gomoku")
    click(page, "h8", "h9")
    press(page, "Analyse")
    expect(page.locator(".tree")).to_be_visible()
    expect(square(page, "h9")).to_have_attribute("aria-label", "h9, black stone")


@pytest.mark.parametrize(
    ("game", "text", "start", "played"),
    [
        ("chess", f" {FEN}\n", FEN, []),
        ("chess", f'[FEN "{FEN}"]', FEN, []),
        ("chess", f"position fen {FEN} moves h7h6", FEN, ["h7h6"]),
        ("chess", "1. e4 e5\n2. Nf3", None, ["e2e4", "e7e5", "g1f3"]),
        ("shogi", f"sfen {SFEN}", SFEN, []),
        ("shogi", "position startpos moves 7g7f", None, ["7g7f"]),
        ("shogi", "▲７六歩 △３四歩", None, ["7g7f", "3c3d"]),
        ("gomoku", "h8h9", None, ["h8", "h9"]),
    ],
)
def test_positions_are_read_as_people_paste_them(server, game, text, start, played):
    found = server.api("pasted", {"game": game, "text": text})
    assert (found["setup"]["start"], found["moves"]) == (start, played)
