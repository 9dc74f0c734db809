"""How near the book's ResNet gets to its published accuracy, under its own optimiser and Muon."""

from lab import Lab, main, print_table, rate

#: For each recipe.
MINUTES = 90


def experiment(lab: Lab) -> None:
    shogi = lab.corpus / "shogi"
    runs = {
        recipe: lab.train(
            f"shogi-book-{recipe}", [shogi / "train"], test=shogi / "test", arch="resnet",
            recipe=recipe, minutes=MINUTES * lab.budget, checks=8,
        )
        for recipe in ("muon", "sgd")
    }  # fmt: skip
    measures = ["top1", "top1_unmasked", "result_accuracy"]
    rows = [
        [name, *run.effort, *(rate(run.scores(), measure) for measure in measures)]
        for name, run in runs.items()
    ]
    scores = runs["sgd"].scores()
    baselines = [rate(scores, name) for name in ("baseline", "baseline_result_accuracy")]
    print_table(
        ["Recipe", "Samples", "CPU-minutes", "Top-1", "Unmasked", "Winner"],
        [*rows, ["Baseline", "", "", baselines[0], "", baselines[1]]],
    )
    lab.plot("shogi-book", runs)


if __name__ == "__main__":
    main(experiment, __doc__)
