"""Rebuilds the demo's games: a trained model plays itself, drawing each move from its policy.

uv run benchmarks/demo_games.py MODEL...
"""

import lzma
import sys
import tempfile
from pathlib import Path

import kibitz

FOLDER = Path(kibitz.__file__).parent / "demo_games"
#: As many as stay under 300 KB.
GAMES = {"chess": 2200, "shogi": 1300, "gomoku": 6500}
TEMPERATURE = 0.7

for path in sys.argv[1:]:
    game, player = kibitz.load(path).game, f"{path},temperature={TEMPERATURE}"
    with tempfile.TemporaryDirectory() as scratch:
        played, bare = Path(scratch, "played.jsonl"), Path(scratch, "bare.jsonl")
        kibitz.match(player, player, games=GAMES[game], output=played)
        games = sorted(kibitz.read(played), key=lambda each: each.moves)
        kibitz.write((kibitz.Record(**vars(each) | {"players": {}}) for each in games), bare)
        packed = lzma.compress(bare.read_bytes(), preset=9 | lzma.PRESET_EXTREME)
    (FOLDER / f"{game}.jsonl.xz").write_bytes(packed)
    plies = sum(len(each.moves) for each in games)
    print(f"{game}: {len(games):,} games, {plies:,} plies, {len(packed):,} bytes")
