"""The book's steps, on narrow networks: transfer, one network for both heads, residual blocks."""

from functools import partial

from lab import Lab, Run, main, print_table, rate

CHANNELS = 32


def five_runs(lab: Lab, prefix: str, samples: int, **options: str) -> dict[str, Run]:
    shogi = lab.corpus / "shogi"
    train = partial(
        lab.train,
        records=[shogi / "train"],
        test=shogi / "test",
        samples=lab.scaled(samples),
        channels=CHANNELS,
        seed=0,
        **options,
    )
    runs = {
        arch: train(f"{prefix}-{arch}", arch=arch)
        for arch in ("policy-cnn", "value-cnn", "multitask-cnn", "resnet")
    }
    runs["value-cnn, transferred"] = train(
        f"{prefix}-transferred", arch="value-cnn", from_model=runs["policy-cnn"].path
    )
    rows = [
        [name, run.effort[1], *(rate(run.scores(), each) for each in ("top1", "result_accuracy"))]
        for name, run in runs.items()
    ]
    both_heads = runs["resnet"].scores()
    baselines = [rate(both_heads, name) for name in ("baseline", "baseline_result_accuracy")]
    print_table([prefix, "CPU-minutes", "Top-1", "Winner"], [*rows, ["Baseline", "", *baselines]])
    return runs


def experiment(lab: Lab) -> None:
    lab.plot("shogi-ablations", five_runs(lab, "shogi-sgd", 200_000))
    # The book's optimiser barely starts a plain network in this time, which could hide an effect.
    five_runs(lab, "shogi-muon", 80_000, recipe="muon")


if __name__ == "__main__":
    main(experiment, __doc__)
