"""How near the book's ResNet gets to its published accuracy, under its own optimiser and Muon."""

from functools import partial

from lab import Lab, main, print_table, rate

RESNET_MINUTES, DEFAULT_MINUTES = 90, 4


def experiment(lab: Lab) -> None:
    shogi = lab.corpus / "shogi"
    train = partial(lab.train, records=[shogi / "train"], test=shogi / "test")
    resnets = {
        f"resnet, {recipe}": train(
            f"shogi-book-{recipe}", arch="resnet", recipe=recipe,
            minutes=RESNET_MINUTES * lab.budget, checks=8,
        )
        for recipe in ("sgd", "muon")
    }  # fmt: skip
    default = train("shogi-default", minutes=DEFAULT_MINUTES * lab.budget, checks=1)
    measures = ["top1", "top1_unmasked", "result_accuracy"]
    rows = [
        [name, *run.effort, *(rate(run.scores(), measure) for measure in measures)]
        for name, run in {**resnets, "default": default}.items()
    ]
    baselines = [rate(default.scores(), name) for name in ("baseline", "baseline_result_accuracy")]
    print_table(
        ["Network", "Samples", "CPU-minutes", "Top-1", "Unmasked", "Winner"],
        [*rows, ["Baseline", "", "", baselines[0], "", baselines[1]]],
    )
    lab.plot("shogi-resnet", resnets)


if __name__ == "__main__":
    main(experiment, __doc__)
