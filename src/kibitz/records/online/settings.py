"""What the environment says about going online."""

import os
import re
from pathlib import Path

import httpx
from platformdirs import user_cache_path

from kibitz._core import VERSION
from kibitz.errors import KibitzError


def variable(service: str, what: str) -> str:
    return f"KIBITZ_{service.upper()}_{what}"


def cache_folder() -> Path:
    given = os.environ.get("KIBITZ_CACHE")
    folder = Path(given).expanduser() if given else user_cache_path("kibitz", appauthor=False)
    return folder.absolute()


def address(service: str, usual: str) -> str:
    name = variable(service, "URL")
    text = (os.environ.get(name, "").strip() or usual).rstrip("/")
    try:
        url = httpx.URL(text)
        is_sound = url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16
    except (httpx.InvalidURL, ValueError):
        is_sound = False
    if not is_sound or re.search("[?#@]", text):
        raise KibitzError(f"{name} must be a plain address such as {usual}.")
    return text


def token(service: str) -> str | None:
    name = variable(service, "TOKEN")
    text = os.environ.get(name, "").strip()
    # The HTTP library would quote a malformed header in its error.
    if not re.fullmatch(r"[!-~]*", text):
        raise KibitzError(f"{name} holds characters that no token has. Copy it again, or unset it.")
    return text or None


def user_agent() -> str:
    contact = os.environ.get("KIBITZ_CONTACT", "").strip()
    if not re.fullmatch(r"[ -~]*", contact):
        raise KibitzError("KIBITZ_CONTACT must be one line of ASCII, such as your email address.")
    return f"kibitz/{VERSION}" + (f" (contact: {contact})" if contact else "")
