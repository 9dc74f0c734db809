"""A player's rating and rank, written so that the name beside them reads back whole."""

from kibitz._core import rating_in_name
from kibitz.games.ranks import Rank
from kibitz.records.record import Record

#: In a header for a rating: there is none, so the number in "Bot (2024)" is part of the name.
UNRATED = "-"


def rank_tag(colour: str) -> str:
    return f"{colour.title()}Rank"


def rating_header(record: Record, colour: str) -> str | None:
    if colour in record.ratings:
        return str(record.ratings[colour])
    return UNRATED if rating_in_name(record.players.get(colour, "")) else None


def sgf_rank(record: Record, colour: str) -> str | None:
    """SGF has one property for both: "1850", "3d" or "3d (1850)"."""
    if not (text := record.tags.get(rank_tag(colour))):
        return rating_header(record, colour)
    text = rank.short if (rank := Rank.parse(text)) else text
    return f"{text} ({record.ratings[colour]})" if colour in record.ratings else text
