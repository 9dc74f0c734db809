"""Formats models, predictions, matches and records as text for the terminal."""

import shlex
import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from kibitz.arena.elo import elo
from kibitz.cli.score_views import evaluation
from kibitz.cli.terminal import aligned
from kibitz.games import opponent
from kibitz.words import counted, flag, network_size

if TYPE_CHECKING:
    from kibitz import MatchResult, Personal, Prediction, Progress
    from kibitz._core import Board
    from kibitz.model.manifest import Manifest


_NO_BOUNDS = "not yet bounded"


def person(bot: "Personal") -> str:
    """Return sentences that say how much better a bot predicts its person than its base does."""
    base = "the base model" + (f" at {bot.rating}" if bot.rating else "")
    if bot.is_base:
        return f"Training did not predict {bot.name} any better, so this bot is {base}."
    if not bot.measured_games:
        return (
            f"This bot was tuned on the games of {bot.name}, starting from {base}.\n"
            "There are under 100 games, which is too few to measure how much it gained."
        )
    gain, low, high = (100 * (each or 0) for each in (bot.gain, bot.gain_low, bot.gain_high))
    return (
        f"In {bot.measured_games:,} games that it never saw, this bot predicts "
        f"{bot.top1:.1%} of the moves of {bot.name},\n"
        f"and {base} {bot.base_top1:.1%}: "
        f"{gain:+.1f} percentage points ({low:+.1f} to {high:+.1f} with 95% confidence)."
    )


def progress(step: "Progress") -> str:
    """Return the text beside the progress bar of training."""
    minutes, seconds = divmod(round(step.seconds_left), 60)
    speed = step.samples / max(step.seconds, 1e-9)
    learning = ""
    if step.top1 is not None:
        learning = f"loss {step.log_loss:.3f}  top-1 {step.top1:5.1%}  "
    elif step.result_accuracy is not None:
        learning = f"loss {step.result_log_loss:.3f}  winner {step.result_accuracy:5.1%}  "
    return f"{learning}{speed:,.0f} samples/s  {minutes}:{seconds:02} left"


def prediction(board: "Board", predicted: "Prediction", top: int) -> str:
    """Return the chances of each result, and the `top` likeliest moves with a bar for each."""
    if predicted.moves == []:
        winner = board.turn if predicted.win else opponent(board.turn)
        return f"The game is over: {'a draw' if predicted.draw else f'{winner} has won'}."
    heading = f"{board.turn.title()} to move"
    if predicted.win is not None:
        heading += (
            f": win {predicted.win:.0%}, draw {predicted.draw:.0%}, loss {predicted.loss:.0%}"
        )
    rows = []
    for move, probability in (predicted.moves or [])[:top]:
        usual, bar = board.notation(board.parse(move)), "#" * round(40 * probability)
        rows.append([f"  {usual}", move * (move != usual), f"{probability:.1%}", bar])
    return f"{heading}\n{aligned(rows, right=[2])}".rstrip()


def tally(result: "MatchResult") -> str:
    return f"won {result.wins}, drew {result.draws}, lost {result.losses}"


def elo_interval(low: float, high: float, games: int) -> str:
    """Return the interval as text. An end that reaches a clean sweep of `games` is left open."""
    if high >= elo(1, games):
        return f"{low:+.0f} or more" if low > elo(0, games) else _NO_BOUNDS
    return f"{low:+.0f} to {high:+.0f}" if low > elo(0, games) else f"{high:+.0f} or less"


def _match_interval(result: "MatchResult") -> str:
    return elo_interval(result.elo_low, result.elo_high, result.games - result.repeats)


def running_score(result: "MatchResult") -> str:
    """Return the text beside the progress bar of a match."""
    test = "" if result.llr is None else f", LLR {result.llr:+.2f}"
    return f"{tally(result)}, Elo {_match_interval(result)}{test}"


def match(result: "MatchResult") -> str:
    """Return sentences on a match's result, which follow the first player's name."""
    interval = f"{_match_interval(result)} with 95% confidence"
    text = f"{tally(result)}: a score of {result.score:.1%}, Elo {result.elo:+.0f} ({interval})"
    if result.repeats:
        text += (
            f"\n{counted(result.repeats, 'game')} repeated an earlier one move for move, "
            "and so added no evidence."
        )
    if result.forfeits:
        text += f"\n{counted(result.forfeits, 'game')} ended in a forfeit."
    if result.llr is not None:
        text += f"\nThe SPRT {result.sprt or 'is undecided'}, at an LLR of {result.llr:+.2f}."
    return text


def model_card(manifest: "Manifest") -> str:
    """Return the description of a model that `kibitz info` prints."""
    data, training, network = manifest.data, manifest.training, manifest.architecture
    size = f"{manifest.size}x{manifest.size}" if manifest.size else None
    labelled = {"scores": data.positions_with_score, "moves": data.positions_with_advice}
    rows: dict[str, Sequence[str | None]] = {
        "Game": [manifest.game, manifest.rules, size],
        "Network": [
            network.name,
            *network_size(network.arguments),
            counted(network.parameters, "parameter"),
            network.precision,
        ],
        "Heads": network.heads,
        "Encoding": [manifest.encoding.name, f"version {manifest.encoding.version}"],
        "Data": [
            counted(data.games, "game"),
            f"{data.games_with_result:,} with a result",
            f"{data.games_with_ratings:,} with ratings",
            counted(data.positions, "position"),
        ],
        "Engines": [
            f"{what} for {counted(count, 'position')}" for what, count in labelled.items() if count
        ],
        "Ratings": [
            *(f"{scale} {each.low} to {each.high}" for scale, each in data.ratings.items()),
            "none for professionals, any for amateurs" if manifest.play.amateurs else None,
        ],
        "Filters": [_as_typed(*each) for each in data.filters.items()],
        "Training": [
            counted(training.samples, "sample"),
            f"{training.recipe} recipe",
            "balanced" if training.balance else None,
            training.base and f"from {training.base}",
            training.teacher and f"taught by {training.teacher}",
            "split by position" if training.split == "position" else None,
            f"seed {training.seed}",
            None if training.finished else "stopped early",
        ],
    }
    metrics = {"Validation": manifest.metrics.validation, "Test": manifest.metrics.test}
    scores = [evaluation(title, each.as_dict()) for title, each in metrics.items() if each]
    notes = [textwrap.fill(f"{heading}: {text}", 100) for heading, text in manifest.notes.items()]
    imitates = [person(manifest.person)] if manifest.person else []
    return "\n\n".join([aligned(_labelled(rows)), *imitates, *scores, *notes])


def _as_typed(name: str, value: object) -> str:
    """Return a filter as the command-line options that would set it."""
    values = value if isinstance(value, list | tuple) else [value]
    return " ".join(
        flag(name) + f" {shlex.quote(str(each))}" * (each is not True) for each in values
    )


def overview(found: dict[str, Any]) -> str:
    """Return the table that `kibitz info` prints about records, given what `describe` found."""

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
    """Return each label beside its known parts, joined by commas. A row with none is left out."""
    return [[label, ", ".join(filter(None, parts))] for label, parts in rows.items() if any(parts)]
