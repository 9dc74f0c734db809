"""The book's ResNet at full size, against the default network at equal samples and CPU time."""

from functools import partial

from lab import Lab, main, print_table, rate

#: About what each narrow network of the ablations gets.
EQUAL_MINUTES = 4


def experiment(lab: Lab) -> None:
    shogi, samples = lab.corpus / "shogi", lab.scaled(100_000)
    train = partial(lab.train, records=[shogi / "train"], test=shogi / "test")
    resnet = train("shogi-resnet", arch="resnet", samples=samples, checks=5)
    minutes = EQUAL_MINUTES * lab.budget
    runs = {
        "resnet": resnet,
        "default": train("shogi-default-samples", samples=samples),
        "resnet, by time": train("shogi-resnet-time", arch="resnet", minutes=minutes, checks=1),
        "default, by time": train("shogi-default-time", minutes=minutes, checks=1),
    }
    measures = ["top1", "top1_unmasked", "result_accuracy"]
    rows = [
        [name, *run.effort, *(rate(run.scores(), measure) for measure in measures)]
        for name, run in runs.items()
    ]
    baselines = [rate(resnet.scores(), name) for name in ("baseline", "baseline_result_accuracy")]
    print_table(
        ["Network", "Samples", "CPU-minutes", "Top-1", "Unmasked", "Winner"],
        [*rows, ["Baseline", "", "", baselines[0], "", baselines[1]]],
    )


if __name__ == "__main__":
    main(experiment, __doc__)
