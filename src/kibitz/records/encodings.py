"""Which encoding some bytes are in, judged by how likely the text is that each would give."""

import codecs
import re
from functools import cache

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_DECLARED = re.compile(rb"""(?:\bCA\[|\bencoding\s*=\s*["']?)([\w-]{3,20})""")
_CONTROLS = bytes([*range(0x09), *range(0x0E, 0x1A), *range(0x1C, 0x20)])
_JAPANESE = re.compile("[ぁ-ヶ]{2}|[先後]手|手合|[一二三四五六七八九]歩")
_RUNS = re.compile(r"([A-Za-z]?)([^\x00-\x7f]+)(?=([a-z]?))")
SAMPLE = 1024

LATIN = "cp1252"
_GUESSES = ("cp932", "euc_jp", "gb18030", LATIN, "utf-8")
# Names that programs declare without meaning them, or that the guesses cover and extend.
_NOT_TRUSTED = {"utf-8", "ascii", "iso8859-1", "shift_jis", "gb2312", "gbk", *_GUESSES}


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, with or without a byte-order mark."""
    if marked := _MARKS.get(head[:4]) or _MARKS.get(head[:2]):
        return marked
    sample = head[:SAMPLE]
    if b"\x00" not in sample:
        return None
    # Every record has ASCII in it, if only line ends, and only the right byte order shows it.
    texts = {name: sample.decode(name, "replace") for name in ("utf-16-le", "utf-16-be")}
    plain = {name: len(re.findall("[\n\r -~]", text)) for name, text in texts.items()}
    best = max(plain, key=plain.__getitem__)
    return (
        best if plain[best] >= max(2, len(sample) // 100) and not is_binary(texts[best]) else None
    )


def is_binary(text: str) -> bool:
    sample = text[:SAMPLE].encode()
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    return controls > max(4, len(sample) // 50)


def legacy_encoding(data: bytes, foreign_lines: bytes) -> str:
    """The encoding of `foreign_lines`, the part of `data` that is not UTF-8."""
    if declared := _DECLARED.search(data, 0, SAMPLE):
        try:
            name = codecs.lookup(declared[1].decode()).name
            if name not in _NOT_TRUSTED and b"[a]\\u".decode(name) == "[a]\\u":
                foreign_lines.decode(name)
                return name
        except (LookupError, ValueError):
            pass
    first = re.search(rb"[\x80-\xff]", foreign_lines)
    sample = foreign_lines[max(0, first.start() - 1) if first else 0 :][:SAMPLE]
    return max(_GUESSES, key=lambda name: _likelihood(sample.decode(name, "replace"), name))


def _likelihood(text: str, encoding: str) -> float:
    """The share of the characters beyond ASCII that real text in this encoding would have."""
    # Chinese in GBK is also plausible kanji in EUC-JP, so that takes some actual Japanese.
    if encoding == "euc_jp" and not _JAPANESE.search(text):
        return 0
    common = _common_characters(encoding)
    likely = total = 0.0
    for before, run, after in _RUNS.findall(text):
        total += len(run)
        if encoding == "utf-8":
            likely += len(run) - run.count("\ufffd")
        elif encoding == LATIN:
            # Accents come singly or in pairs, and nearly always within a word.
            weight = 0 if len(run) > 3 else 1 if before or after else 0.5
            likely += weight * sum(map(common.__contains__, run))
        elif len(run) > 1 or not (before or after):
            likely += sum(map(common.__contains__, run))
    return likely / max(total, 1)


@cache
def _common_characters(encoding: str) -> frozenset[str]:
    """Punctuation, kana and the first tier of ideographs, which hold nearly all real text."""
    if encoding in (LATIN, "utf-8"):
        return frozenset(map(chr, range(0xC0, 0x100))) | set("ŠšŽžŒœ‘’“”„–—…½±°«»¡¿´·ºª\xa0")
    chinese = encoding == "gb18030"
    rows = [0xA1, 0xA3, *range(0xB0, 0xD8)] if chinese else [*range(0xA1, 0xA6), *range(0xB0, 0xD0)]
    pairs = (bytes([row, cell]) for row in rows for cell in range(0xA1, 0xFF))
    characters = {pair.decode("gb2312" if chinese else "euc_jp", "ignore") for pair in pairs}
    return frozenset(characters)
