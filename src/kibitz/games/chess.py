from kibitz.games.description import Game

CHESS = Game(
    name="chess",
    first="white",
    encoding=("chess-tactics", 1),
    rules=("standard", "chess960"),
    usual_rules="standard",
    augmentations=1,
    move_limit=600,
)
