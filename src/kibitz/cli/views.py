"""Results as text for people."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from kibitz.cli.terminal import aligned
from kibitz.words import counted, flag

if TYPE_CHECKING:
    from kibitz import MatchResult, Progress

#: A measure's key, its baseline's key, its name, and what that baseline is.
_MEASURES = [
    ("top1", "baseline", "Move predicted (top-1)", "a random legal move"),
    ("top3", "baseline_top3", "Among the top three", ""),
    ("around1", "baseline_around1", "Within one point", ""),
    ("log_loss", "baseline_log_loss", "Log loss", ""),
    (
        "result_accuracy",
        "baseline_result_accuracy",
        "Winner predicted",
        "always the commoner winner",
    ),
]


def evaluation(title: str, scores: dict[str, Any]) -> str:
    rows = [["", "model", "baseline", ""]]
    for key, baseline, name, meaning in _MEASURES:
        if scores[key] is not None:
            style = ".3f" if key == "log_loss" else ".1%"
            rows.append(
                [f"  {name}", f"{scores[key]:{style}}", f"{scores[baseline]:{style}}", meaning]
            )
    counts = f"{counted(scores['games'], 'game')}, {counted(scores['positions'], 'position')}"
    interval = f"top-1 is {scores['top1_low']:.1%} to {scores['top1_high']:.1%} with 95% confidence"
    return (
        f"{title}: {counts}"
        + f"; {interval}" * bool(scores["games"] > 1)
        + f"\n{aligned(rows, right=[1, 2])}"
    )


def progress(step: "Progress") -> str:
    minutes, seconds = divmod(round(step.seconds_left), 60)
    speed = step.samples / max(step.seconds, 1e-9)
    learning = f"loss {step.loss:.3f}  top-1 {step.top1:5.1%}"
    return f"{learning}  {speed:,.0f} samples/s  {minutes}:{seconds:02} left"


def tally(result: "MatchResult") -> str:
    return f"won {result.wins}, drew {result.draws}, lost {result.losses}"


def match(result: "MatchResult") -> str:
    interval = f"{result.elo_low:+.0f} to {result.elo_high:+.0f} with 95% confidence"
    return f"{tally(result)}: a score of {result.score:.1%}, Elo {result.elo:+.0f} ({interval})"


def model_card(info: dict[str, Any]) -> str:
    data, training, network = info["data"], info["training"], info["architecture"]
    rows = {
        "Game": [info["game"], info["rules"], info["size"] and f"{info['size']}x{info['size']}"],
        "Network": [
            network["name"],
            counted(network["arguments"]["blocks"], "block"),
            counted(network["arguments"]["channels"], "channel"),
            counted(network["parameters"], "parameter"),
        ],
        "Encoding": [info["encoding"]["name"], f"version {info['encoding']['version']}"],
        "Data": [
            counted(data["games"], "game"),
            f"{data['games_with_result']:,} with a result",
            f"{data['games_with_ratings']:,} with ratings",
            counted(data["positions"], "position"),
        ],
        "Filters": [f"{flag(name)} {value}" for name, value in data["filters"].items()],
        "Training": [
            counted(training["samples"], "sample"),
            f"seed {training['seed']}",
            None if training["finished"] else "stopped early",
        ],
    }
    scores = [evaluation(name.title(), each) for name, each in info["metrics"].items() if each]
    return "\n\n".join([aligned(_labelled(rows)), *scores])


def overview(found: dict[str, Any]) -> str:
    def counts(key: str) -> list[str]:
        is_known = found[key].keys() - {"unknown"}
        return [f"{name} {count:,}" for name, count in found[key].items() if is_known]

    ratings, dates = found["ratings"], found["dates"]
    rows = {
        "Games": [
            f"{found['games']:,}",
            counted(found["repeats"], "repeat"),
            counted(found["positions"], "position"),
        ],
        "Kinds": counts("kinds"),
        "Rules": counts("rules"),
        "Sizes": [f"{size}x{size} {count:,}" for size, count in found["sizes"].items()],
        "Results": counts("results"),
        "Endings": counts("endings"),
        "Speeds": counts("speeds"),
        "Ratings": [
            ratings and f"{ratings['low']} to {ratings['high']}, median {ratings['median']}",
            ratings and f"both sides rated in {counted(ratings['games'], 'game')}",
        ],
        "Dates": [dates and f"{dates['first']} to {dates['last']}"],
    }
    players = [
        ["" if rank else "Players", f"{name} ({count:,})"]
        for rank, (name, count) in enumerate(found["players"].items())
    ]
    return aligned(_labelled(rows) + players)


def _labelled(rows: Mapping[str, Sequence[str | None]]) -> list[list[str]]:
    """Each label beside the parts that are known. A row with none is left out."""
    return [[label, ", ".join(filter(None, parts))] for label, parts in rows.items() if any(parts)]
