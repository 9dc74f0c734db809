"""Rebuilds the demo's games: a trained model plays itself, drawing each move from its policy.

uv run benchmarks/accuracy.py CORPUS --keep models
uv run tools/demo_games.py models/*.kibitz
"""

import lzma
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import kibitz
from kibitz.records.sources import DEMO_FOLDER

GAMES = {"chess": 2200, "shogi": 1300, "gomoku": 6500}
TEMPERATURE = 0.7
MAX_BYTES = 290_000


def pack(games: list[kibitz.Record], scratch: Path) -> bytes:
    """Return the games compressed, after dropping as many as it takes to fit `MAX_BYTES`.

    They are sorted first, since games that share their openings compress better side by side.
    """
    games = sorted((replace(game, players={}) for game in games), key=lambda game: game.moves)
    while True:
        kibitz.write(games, scratch)
        packed = lzma.compress(scratch.read_bytes(), preset=9 | lzma.PRESET_EXTREME)
        if len(packed) <= MAX_BYTES:
            return packed
        del games[::16]


if __name__ == "__main__":
    for path in sys.argv[1:]:
        name, player = kibitz.load(path).game, f"{path},temperature={TEMPERATURE}"
        with tempfile.TemporaryDirectory() as folder:
            played = Path(folder, "played.jsonl")
            kibitz.match(player, player, games=GAMES[name], output=played)
            (DEMO_FOLDER / f"{name}.jsonl.xz").write_bytes(pack(list(kibitz.read(played)), played))
