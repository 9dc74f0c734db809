"""hcpe and packed-sfen files: shogi positions of fixed size. The core reads them."""

from collections.abc import Iterator

from kibitz._core import Sheet, last_packed_game
from kibitz.records.items import Chunk, Item
from kibitz.records.stream import Stream

_RECORD_BYTES = {"hcpe": 38, "packed-sfen": 40}
_PROBED = 8
_PER_CHUNK = 25_000
#: More positions than any real game has.
_TAIL = 2_000


def recognise(stream: Stream) -> str | None:
    """Other bytes almost never decode to a full set of pieces and a legal move."""
    head = stream.peek(_PROBED * 40)
    # Every record has a small number in it: the result, or the top byte of the ply.
    if not (b"\0" in head or b"\1" in head or b"\2" in head):
        return None
    sound = {}
    for name, size in _RECORD_BYTES.items():
        records = [head[at : at + size] for at in range(0, _PROBED * size, size)]
        sound[name] = sum(games - len(faults) for games, faults in Sheet().read(name, records))
    best = max(sound, key=sound.__getitem__)
    return best if sound[best] else None


def read(stream: Stream, name: str) -> Iterator[Item]:
    size, first = _RECORD_BYTES[name], 1
    while data := stream.read(_PER_CHUNK * size):
        if len(data) == _PER_CHUNK * size:
            tail = len(data) - _TAIL * size
            cut = tail + last_packed_game(name, data[tail:])
            stream.unread(data[cut:])
            data = data[:cut]
        yield Chunk(name, data, first)
        first += len(data) // size
