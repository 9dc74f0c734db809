"""The default network's value head alone, one ply deep, against a random mover."""

from lab import Lab, main, print_table, tally

RECORDS = {"shogi": "*", "chess": "lichess-*", "gomoku": "human-98980*"}
SAMPLES, GAMES = 200_000, 100


def experiment(lab: Lab) -> None:
    rows = []
    for game, pattern in RECORDS.items():
        records = sorted(lab.corpus.glob(f"{game}/train/{pattern}"))
        model = lab.train(f"{game}-value", records, samples=lab.scaled(SAMPLES)).path
        results = [
            lab.match(f"{model},mode=value,goal={goal}", "random", games=lab.scaled(GAMES))[0]
            for goal in ("win", "lose")
        ]
        rows.append([game.title(), *map(tally, results)])
    print_table(["Game", "mode=value", "With goal=lose"], rows)


if __name__ == "__main__":
    main(experiment, __doc__)
