"""The Pattern Based Chess Engine: what its split is worth, and how it plays. Needs Stockfish."""

from collections import Counter
from functools import partial
from itertools import islice
from pathlib import Path

import chess
from lab import Lab, Run, main, print_table, rate, tally

import kibitz

DECISIVE = kibitz.Filters(decisive=True)
WINDOWS, EARLY_WINDOWS = 400_000, 40_000
GAMES, LOGGED_GAMES = 100, 200
VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}


def material_accuracy(games: Path) -> float:
    """Of naming the side with more material, or White if they are level."""
    right: Counter[bool] = Counter()
    for game in kibitz.read(games):
        board = chess.Board(game.start or chess.STARTING_FEN)
        for move in game.moves:
            lead = sum(
                value
                * (len(board.pieces(kind, chess.WHITE)) - len(board.pieces(kind, chess.BLACK)))
                for kind, value in VALUES.items()
            )
            right[(lead >= 0) == (game.winner == "white")] += 1
            board.push_uci(move)
    return right[True] / right.total()


def train_and_score(lab: Lab) -> dict[str, Run]:
    masters, unseen = sorted(lab.corpus.glob("chess/train/masters-*")), lab.folder / "unseen.jsonl"
    kibitz.write(islice(kibitz.read(masters, filters=DECISIVE), 0, None, 50), unseen)
    train = partial(lab.train, records=masters, arch="lstm", filters=DECISIVE, test=unseen)
    runs = {
        "By window, early": train(
            "lstm-early", split="position", samples=lab.scaled(EARLY_WINDOWS)
        ),
        "By window, late": train("lstm-late", split="position", samples=lab.scaled(WINDOWS)),
        "By game": train("lstm-by-game", samples=lab.scaled(WINDOWS)),
    }
    measures = "result_accuracy", "baseline_result_accuracy"
    rows = [
        [
            name,
            *run.effort,
            *(rate(run.scores(on), each) for on in ("validation", "test") for each in measures),
        ]
        for name, run in runs.items()
    ]
    print_table(
        ["Split", "Windows", "CPU-minutes", "Validation", "Always White", "Unseen", "Always White"],
        rows,
    )
    print(f"Material names the winner in {material_accuracy(unseen):.1%} of unseen positions.\n")
    lab.plot("chess-splits", {"By window": runs["By window, late"], "By game": runs["By game"]})
    return runs


def against_random(lab: Lab, player: str) -> str:
    """True wins, draws and losses, the score, and the article's count of who moved last."""
    result, games = lab.match(player, "random", game="chess", games=lab.scaled(GAMES))
    # The first player has White in the first game, and colours alternate.
    moved_last = sum(len(game.moves) % 2 != number % 2 for number, game in enumerate(games))
    return f"{tally(result)}; {moved_last}"


def against_stockfish(lab: Lab, players: dict[str, str]) -> None:
    weakest, rows = "cmd:stockfish,Skill Level=0", []
    for name, player in players.items():
        result, _ = lab.match(player, weakest, games=lab.scaled(GAMES), movetime=0.01)
        rows.append([name, tally(result), str(result.forfeits)])
    print_table(["Player", "Against Stockfish's lowest level", "Forfeits"], rows)


def experiment(lab: Lab) -> None:
    runs = train_and_score(lab)
    early, late = runs["By window, early"].path, runs["By window, late"].path
    # Seed 1, so that the games it learns from are not those that it is measured by.
    _, logged = lab.match(str(early), "random", games=lab.scaled(LOGGED_GAMES), seed=1)
    kibitz.write(logged, lab.folder / "logged.jsonl")
    retrained = lab.train(
        "lstm-retrained", [lab.folder / "logged.jsonl"], from_model=early, epochs=1
    )
    untrained = lab.train("lstm-untrained", [lab.folder / "unseen.jsonl"], arch="lstm", samples=1)
    players = {
        "Untrained": f"{untrained.path}",
        "Early": f"{early}",
        "Late": f"{late}",
        "Early, rank=2": f"{early},rank=2",
        "Early, rank=3": f"{early},rank=3",
        "Early, goal=lose": f"{early},goal=lose",
        "Early, retrained": f"{retrained.path}",
    }
    rows = [["random", against_random(lab, "random"), ""]]
    for name, player in players.items():
        rows.append(
            [name, *(against_random(lab, player + end) for end in (",endings=network", ""))]
        )
    rows.append(["Early, depth=2", "", against_random(lab, f"{early},depth=2")])
    print_table(["Player", "As in the article", "Knowing the endings"], rows)
    against_stockfish(lab, {"Early": f"{early}", "Late": f"{late}", "random": "random"})


if __name__ == "__main__":
    main(experiment, __doc__)
