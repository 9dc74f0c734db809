"""Feeds each reader mutated records for a span of processor time. It is not part of the test run.

    uv run python tests/fuzz.py [READER...] [--minutes 10] [--keep FOLDER]

An input is kept if it raises or is slow, or if a game read from it cannot be encoded, or changes
when it is written and read again. Make each such input a test.
"""

import argparse
import gzip
import io
import random
import re
import sys
import tarfile
import time
import traceback
import zipfile
from pathlib import Path

import cshogi
from helpers import CASES, as_packed, random_record

from kibitz.data.positions import Positions
from kibitz.games import GAMES
from kibitz.inputs.tactics import Tactics
from kibitz.records import formats, reading, sources
from kibitz.records.items import Assumptions
from kibitz.records.record import records_of
from kibitz.records.report import Report
from kibitz.records.stream import Stream
from kibitz.records.text import encoding_of

SLOW_SECONDS = 2
ODD_TEXT = [
    *"\0\n\r\t {}()[]<>\"'\\;:,./*+-=|%$&#０９²½…☗同\ufeff\ufffd\u2028",
    "9" * 30,
    "-1",
    "1e999",
    "null",
    "[]",
]


def cases(*patterns):
    return [path.read_bytes() for pattern in patterns for path in sorted(CASES.rglob(pattern))]


def written(game, name):
    notes = {
        "clocks": [9],
        "times": [1],
        "evals": [5],
        "comments": ["c"],
        "time_control": "60+1",
        "ratings": {"black": 9},
    }
    return [
        formats.WRITERS[name].write(random_record(game, seed, 30, **notes)).encode()
        for seed in range(3)
    ]


def archives():
    zipped, tarred, game = io.BytesIO(), io.BytesIO(), b"1. e4 e5 *\n"
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", game)
        archive.writestr("b", gzip.compress(game))
    with tarfile.open(fileobj=tarred, mode="w") as archive:
        member = tarfile.TarInfo("棋譜" * 60)
        member.size = len(game)
        archive.addfile(member, io.BytesIO(game))
    return [zipped.getvalue(), tarred.getvalue()[:3072]]


PACKINGS = (cshogi.HuffmanCodedPosAndEval, cshogi.PackedSfenValue)
SEEDS = {
    "pgn": lambda: cases("*.pgn") + written("chess", "pgn"),
    "csa": lambda: [
        *cases("*.csa"),
        *written("shogi", "csa"),
        b"P-51OU\nP+53FU00KI\nP-00AL\n+\n+0052KI\n",
    ],
    "kif": lambda: cases("*.kif", "*.ki2") + written("shogi", "kif"),
    "jkf": lambda: cases("*.jkf"),
    "usi": lambda: cases("*.sfen"),
    "packed": lambda: [
        as_packed(random_record("shogi", 0, 150, winner="draw"), each)[::37].tobytes()
        for each in PACKINGS
    ],
    "sgf": lambda: cases("*.sgf") + written("gomoku", "sgf"),
    "psq": lambda: cases("*.psq"),
    "rif": lambda: cases("*.rif"),
    "move-text": lambda: cases("*.txt", "*.renju"),
    "jsonl": lambda: [
        text for game in ("chess", "shogi", "gomoku") for text in written(game, "jsonl")
    ],
    "archives": archives,
}


def mutated(rng, pool, words):
    data = bytearray(rng.choice(pool))
    for _ in range(rng.choice([1, 1, 2, 4, 16])):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 1, 1, 3, 12, 60])
        other = rng.choice(pool)
        at = rng.randrange(len(other) + 1)
        match rng.randrange(7):
            case 0:
                data[start:end] = b""
            case 1:
                data[start:end] = rng.choice(words)
            case 2:
                data[start:end] = rng.choice(ODD_TEXT).encode()
            case 3:
                data[start:end] = other[at : at + rng.randrange(100)]
            case 4:
                data[start:end] *= rng.choice([2, 3, 1000] if rng.random() < 0.03 else [2])
            case 5 if start < len(data):
                data[start] ^= 1 << rng.randrange(8)
            case 6:
                data[start : start + 1] = str(rng.randrange(10)).encode()
    return bytes(data[:200_000])


def read(data):
    job, file = [], reading._File("input")
    for stream in sources._unpack(Stream("input", io.BytesIO(data).read), Report()):
        job += [(file, item) for item in formats.read(stream, Assumptions()) or ()]
    return reading._run(job, whole=True)[0]


def check(data, thoroughly):
    table = read(data).slice(0, 3)
    for row, record in enumerate(records_of(table) if thoroughly else ()):
        for _ in Positions(table.slice(row, 1)).in_order(Tactics(GAMES[record.game], record.size)):
            break
        for writer in formats.WRITERS.values():
            if writer.game in (record.game, None):
                (again,) = records_of(read(writer.write(record).encode()))
                assert (again.moves, again.winner) == (record.moves, record.winner), writer.name
                assert again == record or writer.name != "jsonl"
    return table.num_rows


def fuzz(name, minutes, keep, seed):
    seeds = SEEDS[name]()
    if name not in ("packed", "archives"):
        seeds += [each.decode(encoding_of(each), "replace").encode() for each in seeds]
    words = sorted({word for each in seeds for word in re.findall(rb"[\w\x80-\xff]+|\S", each)})
    rng, pool, kinds, runs = random.Random(seed), list(seeds), set(), 0
    deadline = time.process_time() + 60 * minutes
    while (began := time.process_time()) < deadline:
        data, runs = mutated(rng, rng.choice([seeds, pool]), words), runs + 1
        try:
            if check(data, runs % 4 == 0) and len(data) < 4000:
                pool = [*pool[-500:], data]
            assert time.process_time() - began < SLOW_SECONDS, "slow"
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # A panic in the core is no Exception.
            place = traceback.extract_tb(error.__traceback__)[-1]
            if (kind := (type(error), place.filename, place.lineno, str(error)[:12])) not in kinds:
                kinds.add(kind)
                (keep / f"{name}-{runs}").write_bytes(data)
                print(
                    f"{name}-{runs}: {error!r:.200} at {Path(place.filename).name}:{place.lineno}",
                    flush=True,
                )
    print(
        f"{name}: {runs:,} inputs in {minutes} minutes, {len(kinds)} kinds of failure", flush=True
    )
    return len(kinds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readers", nargs="*", default=list(SEEDS))
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--keep", type=Path, default=Path("fuzz-failures"))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    options.keep.mkdir(exist_ok=True)
    failures = sum(
        fuzz(name, options.minutes, options.keep, options.seed) for name in options.readers
    )
    sys.exit(failures > 0)
