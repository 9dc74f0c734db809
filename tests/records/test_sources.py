"""Folders, patterns, standard input and archives."""

import bz2
import errno
import gzip
import io
import lzma
import random
import sys
import tarfile
import zipfile

import py7zr
import pytest
from helpers import random_record, read_all

import kibitz
from kibitz.files import OLD_VERSIONS
from kibitz.records.archives import zstd

GAME = b'[Event "x"]\n\n1. e4 e5 1-0\n\n'
PICTURE = b"\x89PNG\r\n\x1a\n" + random.Random(0).randbytes(5000)


def as_tar(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def as_zip(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def as_7z(files):
    data = io.BytesIO()
    with py7zr.SevenZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(content, name)
    return data.getvalue()


def pzstd(data):
    return b"\x50\x2a\x4d\x18\x04\0\0\0\0\0\0\0" + zstd.compress(data)


COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress, zstd.compress, pzstd]


def test_zstd_with_its_widest_window(one):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    assert one(packer.compress(GAME) + packer.flush()).moves == ["e2e4", "e7e5"]


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_compressed_files_also_when_joined(read, compress):
    assert len(read(compress(GAME) + compress(GAME * 2))[0]) == 3


@pytest.mark.parametrize(
    "pack", [as_tar, as_zip, as_7z, lambda files: lzma.compress(as_tar(files))]
)
def test_archives(read, pack):
    files = {
        "LICENSE": b"Permission is granted.\n1. Definitions\n",
        "positions.epd": b"r1b1k2r/8/8/8/8/8/8/4K3 w - -\n",
        "board.png": PICTURE,
        "empty.pgn": b"",
        "__MACOSX/._a.pgn": GAME,
        "a.pgn": GAME,
        "inner.zip": as_zip({"b.gz": gzip.compress(GAME)}),
        "棋譜/壊れた.pgn": GAME + GAME.replace(b"e5", b"e4 2. d4"),
    }
    games, report = read(pack(files), "games")
    assert (len(games), report.passed_over) == (3, 5)
    (problem,) = report.problems
    assert problem.file.endswith("games/棋譜/壊れた.pgn")
    assert (problem.game, problem.line) == (2, 7)


def test_nesting_has_a_limit(read):
    data = GAME
    for _ in range(8):
        data = gzip.compress(data)
    assert len(read(data)[0]) == 1
    assert "limit of 8" in read(gzip.compress(data))[1].problems[0].reason


@pytest.fixture(scope="module")
def many_games():
    return [random_record("chess", seed, winner="draw") for seed in range(1500)]


@pytest.mark.parametrize(
    "pack",
    [gzip.compress, lzma.compress, zstd.compress, lambda data: as_tar({"a": data}), lambda data: as_zip({"a": data[:0], "b": data})],
)  # fmt: skip
def test_a_cut_archive_keeps_what_came_before_and_says_so(read, tmp_path, many_games, pack):
    kibitz.write(many_games, tmp_path / "whole.pgn")
    data = pack((tmp_path / "whole.pgn").read_bytes())
    for share in (0.5, 0.7, 0.9):
        games, report = read(data[: int(share * len(data))])
        assert len(games) > (share - 0.2) * len(many_games)
        assert games == many_games[: len(games)]
        assert any(
            "cut short" in problem.reason and problem.game is None for problem in report.problems
        )


def test_a_damaged_tar_header_is_reported(read):
    data = bytearray(as_tar({"a": GAME, "b": GAME}))
    data[1024 + 3] ^= 1
    games, report = read(bytes(data))
    assert len(games) == 1
    assert "damaged" in report.problems[0].reason


def test_a_cut_7z_is_reported(read):
    games, report = read(as_7z({"a": GAME})[:-10])
    assert (games, len(report.problems)) == ([], 1)


def test_folders_and_patterns(tmp_path):
    for name in ("b/2.PGN", "a/1.txt", "a/deep/[3].pgn", ".git/4.pgn"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(GAME.replace(b"x", name.encode()))
    (tmp_path / "a/loop").symlink_to(tmp_path)

    def events(paths):
        return [game.event for game in read_all(paths)[0]]

    assert events(tmp_path) == ["a/1.txt", "a/deep/[3].pgn", "b/2.PGN"]
    assert events(f"{tmp_path}/*/*.txt") == ["a/1.txt"]
    assert events([tmp_path / "b", tmp_path / "a/deep/[3].pgn"]) == ["b/2.PGN", "a/deep/[3].pgn"]
    with pytest.raises(kibitz.KibitzError, match="no file or folder"):
        list(kibitz.read([tmp_path, tmp_path / "missing"]))


@pytest.mark.parametrize(
    "data", [GAME, as_zip({"a": GAME}), as_7z({"a": GAME})], ids=["plain", "zip", "7z"]
)
def test_standard_input(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert len(read_all("-")[0]) == 1


@pytest.mark.parametrize("pack", [as_tar, as_zip, as_7z])
def test_old_versions_in_an_archive_are_passed_over(read, pack):
    games, report = read(pack({f"club/{OLD_VERSIONS}/a.pgn": GAME, "club/a.pgn": GAME}))
    assert (len(games), report.passed_over) == (1, 1)


def test_a_full_temporary_folder_is_not_taken_for_damage(tmp_path, monkeypatch):
    def fill(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "a.zip.gz").write_bytes(gzip.compress(as_zip({"a.pgn": GAME})))
    monkeypatch.setattr("shutil.copyfileobj", fill)
    with pytest.raises(kibitz.KibitzError, match="temporary folder"):
        list(kibitz.read(tmp_path / "a.zip.gz"))
