import os
import re
import shutil

import pytest
from driving import Process, serving
from playwright.sync_api import sync_playwright

#: Firefox's driver shows no request's body, and reports errors that the page has handled too.
WATCH = """
for (const kind of ["error", "unhandledrejection"]) addEventListener(kind, (event) => {
  const error = event.reason ?? event.error;
  setTimeout(() => event.defaultPrevented || console.error(`Unhandled: ${error} ${error?.stack}`));
});
const send = fetch;
window.fetch = (address, options = {}) => {
  const action = /"action":"(\\w+)"/.exec(options.body)?.[1] ?? "";
  return send(address, { ...options, headers: { ...options.headers, action } });
};
"""
FAULT = re.compile("^Unhandled: |Security.Policy")


@pytest.fixture
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("library")) as server:
        yield server


@pytest.fixture
def process(tmp_path_factory):
    process = Process(tmp_path_factory.mktemp("library"))
    yield process
    assert "Traceback" not in process.kill()


@pytest.fixture(scope="module")
def browser():
    """Chromium, unless KIBITZ_BROWSER names a Firefox. Later Playwrights cannot drive Debian's:

    KIBITZ_BROWSER=firefox-esr uv run --with playwright==1.58.0 pytest tests/web
    """
    name = os.environ.get("KIBITZ_BROWSER")
    if not (program := shutil.which(name or "chromium") or shutil.which(name or "google-chrome")):
        pytest.skip("The browser is not installed")
    with sync_playwright() as playwright:
        if "firefox" in program:
            yield playwright.firefox.launch(executable_path=program, channel="moz-firefox")
        else:
            yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def open_page(browser):
    """Each page is in a browser of its own. It must raise no error, and ask no other site."""
    faults, contexts = [], []

    def open_page(server, **settings):
        settings = {"viewport": {"width": 1280, "height": 860}, "locale": "en-GB"} | settings
        contexts.append(browser.new_context(**settings))
        page, ours = contexts[-1].new_page(), (server.address, "data:", "blob:", "file:", "about:")
        contexts[-1].add_init_script(WATCH)
        page.on("console", lambda said: FAULT.search(said.text) and faults.append(said.text))
        page.on("request", lambda asked: asked.url.startswith(ours) or faults.append(asked.url))
        page.set_default_timeout(60_000)
        page.server, page.faults = server, faults
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(server, open_page):
    return open_page(server)
