"""How RECORDS name an account: `lichess:NAME`, `lichess:NAME/2000` or `lichess:NAME/all`."""

import glob
import os
import re
from dataclasses import dataclass

from kibitz.errors import KibitzError
from kibitz.files import StrPath
from kibitz.records.paths import Paths, listed

LATEST = 300

_ACCOUNT = re.compile(r"(lichess|chess\.?com|lishogi):([^/]*)(?:/(.*))?", re.IGNORECASE | re.DOTALL)
#: Whatever matches is safe in a URL and in a file's name.
_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,49}")
_COUNT = re.compile(r"[1-9][0-9]{0,8}")


@dataclass(frozen=True)
class Account:
    service: str
    name: str
    #: How many of the latest games are wanted. None is all of them.
    count: int | None

    def __str__(self) -> str:
        return f"{self.service}:{self.name}"


def is_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text))


def parse_account(given: StrPath) -> Account | None:
    """None for a path, and for files or a folder that happen to be named like an account."""
    text = os.fspath(given)
    found = _ACCOUNT.fullmatch(text)
    if not found or os.path.exists(text) or glob.glob(text):  # noqa: PTH110, PTH207
        return None
    service, name, count = found[1].lower().replace(".", ""), found[2], found[3]
    if not is_name(name):
        raise KibitzError(
            f"{text!r} names no account. Write {service}:NAME, with a name of letters, digits, "
            "_ and -."
        )
    if count is None:
        return Account(service, name, LATEST)
    if count.lower() == "all":
        return Account(service, name, None)
    if not _COUNT.fullmatch(count):
        raise KibitzError(
            f"{text!r} has no number of games after its slash. Write {service}:{name}/2000 or "
            f"{service}:{name}/all."
        )
    return Account(service, name, int(count))


def account_names(records: Paths) -> list[str]:
    """The names of the accounts among `records`, each once. It does not go online."""
    names: dict[str, str] = {}
    for account in filter(None, map(parse_account, listed(records))):
        names.setdefault(account.name.lower(), account.name)
    return list(names.values())
