"""Games by account name. Nothing else in kibitz goes online."""

from kibitz.records.online.accounts import account_names

__all__ = ["account_names"]
