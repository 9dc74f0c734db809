"""A server to test, and a person's ways with its page."""

import json
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import uvicorn
from playwright.sync_api import expect

from kibitz.web.server import application

expect.set_options(timeout=60_000)
HOSTILE = "</script><img src=x onerror=alert(1)>"
#: White misses a mate in one.
MISSED = '[White "Pupil"]\n[Black "{}"]\n[Date "2025.03.04"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. a3 Nxh5 0-1\n\n'


class Server:
    def __init__(self, port, folder):
        self.address, self.folder = f"http://127.0.0.1:{port}", folder

    def ask(self, path, body=None, method=None, **headers):
        """The status, and the answer: parsed, if it is JSON."""
        if isinstance(body, dict):
            body, headers["Content-Type"] = json.dumps(body).encode(), "application/json"
        request = Request(self.address + path, body, headers, method=method)
        try:
            answer = build_opener(ProxyHandler({})).open(request, timeout=120)
        except HTTPError as error:
            answer = error
        with answer:
            is_json = answer.headers.get_content_type() == "application/json"
            return answer.status, json.load(answer) if is_json else answer.read()

    def api(self, path, body=None, **options):
        status, answer = self.ask(f"/api/{path}", body, **options)
        assert status == 200, answer
        return answer

    def imported(self, *files):
        """The finished import of these paths."""
        upload = ""
        for path in files:
            upload = self.api(f"uploads?name={path.name}&to={upload}", path.read_bytes())["upload"]
        return self.ended(self.api("imports", {"upload": upload, "source": files[0].name})["job"])

    def listed(self, kind, search=""):
        return self.api(f"library?{urlencode({'kind': kind, 'search': search})}")["entries"]

    def ended(self, job):
        while (found := self.api(f"jobs/{job}"))["state"] == "running":
            time.sleep(0.1)
        return found


@contextmanager
def serving(folder, **options):
    with (
        application([], "127.0.0.1", [], folder, **options) as app,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        running = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        try:
            yield Server(listener.getsockname()[1], folder)
        finally:
            running.should_exit = True
            thread.join()


class Process(Server):
    """`kibitz serve`, which comes back on the same port when it is started again."""

    def __init__(self, folder, *flags):
        self.folder, self.flags, self.port = folder, flags, 0
        self.start()

    def start(self):
        flags = ["--no-browser", "--folder", self.folder, "--port", str(self.port), *self.flags]
        command = [sys.executable, "-m", "kibitz", "serve", *flags]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        self.printed = re.search(r"http\S+", self.process.stderr.readline())[0]
        self.port = urlsplit(self.printed).port
        self.address = f"http://127.0.0.1:{self.port}"

    def kill(self):
        """Gives what it has printed since it started."""
        self.process.kill()
        return self.process.communicate()[1]


def visit(page, address):
    """Within the same server, and waits for the view."""
    page.goto("about:blank")
    page.goto(f"{page.server.address}/#{address}")
    page.wait_for_selector("main > *")


def square(page, name):
    return page.locator(f'main:not([inert]) [data-square="{name}"]')


def click(page, *names):
    for name in names:
        # The view that is being left may have several boards.
        expect(square(page, name)).to_have_count(1, timeout=60_000)
        square(page, name).click()


def press(page, name):
    """A button, or a link that looks like one."""
    # One locator, so that a dialog which is still closing cannot hold the search.
    place = page.locator("dialog[open], body:not(:has(dialog[open])) main")
    place.get_by_role("button", name=name, exact=True).or_(
        place.get_by_role("link", name=name, exact=True)
    ).first.click()


def type_move(page, text):
    page.get_by_label("Type a move").fill(text)
    page.keyboard.press("Enter")


def moves(page):
    return page.locator(".moves button")


def status(page):
    return page.locator("main .status").first


def trouble(page):
    return page.locator(".trouble")


def downloaded(page, name):
    if page.context.browser.browser_type.name != "chromium":
        pytest.skip("Firefox saves the file, but its driver does not say where")
    with page.expect_download() as saved:
        press(page, name)
    return saved.value


def paste(page, text):
    visit(page, "")
    page.get_by_label("Paste a record").fill(text)
    press(page, "Read the text")


def drop(page, *files):
    visit(page, "")
    page.locator("input[type=file]").set_input_files(files)


def kept_game(game, played="", clocks=None, **setup):
    """As the first release kept it in the browser."""
    side = "white" if game == "chess" else "black"
    setup = {"game": game, "model": game, "strength": "1", "side": side, "clock": ""} | setup
    return {"setup": setup, "moves": played.split(), "given": 0, "clocks": clocks}


def resume(page, game, played="", clocks=None, **setup):
    """As if the game had been left so. Gives its number."""
    number = page.server.api("played", kept_game(game, played, clocks, **setup))["id"]
    visit(page, f"play/{number}")
    return number
