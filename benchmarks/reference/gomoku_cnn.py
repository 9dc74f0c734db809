"""CNNGomoku on black's moves: its two published figures, the leak, augmentation and overfitting."""

from functools import partial

from lab import Lab, main, print_table, rate

import kibitz

BLACK = kibitz.Filters(side="first")
#: 20 passes through the small set.
SAMPLES = 714_000
#: Batches eight times the original's, at eight times its rate, take a third less time.
QUICKER = {"batch_size": 24, "learning_rate": 8, "checks": 20}
NARROW = {"channels": 16, **QUICKER}


def experiment(lab: Lab) -> None:
    gomoku, test = lab.corpus / "gomoku", lab.folder / "gomoku-test"
    kibitz.prepare(gomoku / "test/human-392-sgf.tar.xz", test, filters=BLACK)
    small = [gomoku / "train/small-1998-sgf.tar.xz"]
    both = [*small, gomoku / "train/human-renju-sgf-5578.zip"]
    cnn = partial(
        lab.train, arch="small-cnn", filters=BLACK, augment=False, samples=lab.scaled(SAMPLES)
    )
    # Asking for curves adds the test games' to the model file.
    watched = {"test": test, "curves": lab.folder / "gomoku-curves.csv"}
    runs = {
        "Full size": cnn("gomoku-full", small, **QUICKER, **watched),
        "Narrow": cnn("gomoku-narrow", small, **NARROW, **watched),
        "Narrow, augmented": cnn("gomoku-augmented", small, augment=True, **NARROW, **watched),
        "Narrow, with the zip, test games dropped": cnn("gomoku-zip", both, test=test, **NARROW),
        "Narrow, with the zip, test games LEFT IN": cnn("gomoku-leak", both, **NARROW),
        "Default network": lab.train("gomoku-default", small, minutes=5 * lab.budget, test=test),
    }
    rows = []
    for name, run in runs.items():
        scores = kibitz.evaluate(run.model, gomoku / "test/human-392-sgf.tar.xz", filters=BLACK)
        epochs = run.samples / run.model.info["data"]["positions"]
        rates = [rate(scores, measure) for measure in ("top1", "top1_unmasked", "around1")]
        rows.append([name, f"{epochs:.1f}", run.effort[1], *rates])
    baselines = [rate(scores, "baseline"), "", rate(scores, "baseline_around1")]
    print_table(
        ["Run", "Epochs", "CPU-minutes", "Top-1", "Unmasked", "Around 1"],
        [*rows, ["A random legal move", "", "", *baselines]],
    )
    drawn = ("Full size", "Narrow", "Narrow, augmented")
    lab.plot("gomoku-epochs", {name: runs[name] for name in drawn}, by="epochs")


if __name__ == "__main__":
    main(experiment, __doc__)
