import json
import shutil
import socket
import threading
import time
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import uvicorn

from kibitz.web.server import application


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

    def ended(self, job):
        while (found := self.api(f"jobs/{job}"))["state"] == "running":
            time.sleep(0.1)
        return found


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    with (
        application([], "127.0.0.1", [], folder) as app,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        running = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        yield Server(listener.getsockname()[1], folder)
        running.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, server):
    """It must raise no error, and ask no other site for anything."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 860}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        ours = (server.address, "data:", "blob:", "file:")
        page.on("request", lambda asked: asked.url.startswith(ours) or faults.append(asked.url))
        page.goto(server.address)
        page.wait_for_selector(".board .piece")
        yield page
    assert faults == []
