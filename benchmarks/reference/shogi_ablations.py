"""The book's steps, on narrow networks: transfer, one network for both heads, residual blocks."""

from functools import partial

from lab import Lab, main, print_table, rate

CHANNELS = 32
SAMPLES = 200_000


def experiment(lab: Lab) -> None:
    shogi = lab.corpus / "shogi"
    train = partial(
        lab.train,
        records=[shogi / "train"],
        test=shogi / "test",
        samples=lab.scaled(SAMPLES),
        channels=CHANNELS,
        seed=0,
    )
    runs = {
        arch: train(f"shogi-narrow-{arch}-0", arch=arch)
        for arch in ("policy-cnn", "value-cnn", "multitask-cnn", "resnet")
    }
    runs["value-cnn, transferred"] = train(
        "shogi-narrow-transferred-0", arch="value-cnn", from_model=runs["policy-cnn"].path
    )
    rows = [
        [name, run.effort[1], *(rate(run.scores(), each) for each in ("top1", "result_accuracy"))]
        for name, run in runs.items()
    ]
    both_heads = runs["resnet"].scores()
    baselines = [rate(both_heads, name) for name in ("baseline", "baseline_result_accuracy")]
    print_table(
        ["Network", "CPU-minutes", "Top-1", "Winner"], [*rows, ["Baseline", "", *baselines]]
    )
    lab.plot("shogi-ablations", runs)


if __name__ == "__main__":
    main(experiment, __doc__)
