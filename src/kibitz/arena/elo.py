import math

_Z95 = 1.96


def elo(score: float, games: int) -> float:
    """The rating difference that predicts `score`. A clean sweep counts as half a point short."""
    margin = 0.5 / (games + 1)
    score = min(max(score, margin), 1 - margin)
    return 400 * math.log10(score / (1 - score))


def score_interval(wins: int, draws: int, losses: int) -> tuple[float, float]:
    """Wilson's 95% interval, which holds near a sweep, narrowed as draws narrow the spread."""
    games = wins + draws + losses
    score = (wins + draws / 2) / games
    # One win and one loss more than were played keep an all-draw match from looking certain.
    padded = (wins + 1 + draws / 2) / (games + 2)
    spread = 1 - draws / (games + 2) / 4 / (padded * (1 - padded))
    k = _Z95**2 * spread / games
    centre, half = score + k / 2, math.sqrt(k * score * (1 - score) + k * k / 4)
    return max(0, (centre - half) / (1 + k)), min(1, (centre + half) / (1 + k))
