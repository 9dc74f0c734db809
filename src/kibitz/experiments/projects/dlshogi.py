"""The five networks of Tadao Yamaoka's python-dlshogi book."""

import numpy as np

from kibitz.data.columns import ratings
from kibitz.data.dataset import Dataset
from kibitz.data.filters import Filters
from kibitz.data.selection import Selection
from kibitz.experiments.project import TOP1, TRAINING, UNMASKED, Column, Hypothesis, Project, Run
from kibitz.experiments.results import GameSetSize, Plan, Published
from kibitz.games.ranks import Rank

#: The book's script keeps a game with more than 50 lines that begin with + or -. One such line
#: names the side to move, so 50 moves are enough.
BOOK_FILTERS = Filters(ratings="2500-", min_length=50, ending=["resignation"], decisive=True)
#: The rule keeps over a third of floodgate's games of 2016. Records of which it keeps less than
#: this share are taken to be unrated, or rated on another scale.
_MIN_PASSING_SHARE = 0.1
#: The readers turn each rank into one of these ratings.
_DAN_RATINGS = [rank.rating for dan in range(1, 10) if (rank := Rank.parse(f"{dan} dan"))]
_MAX_PASSES = 3

_WINNER = Column(
    "result_accuracy",
    "Winner",
    "the share of test positions in which the network favoured the side that went on to win",
    "result_accuracy",
)


class Dlshogi(Project):
    name = "dlshogi"
    title = "The shogi networks of the python-dlshogi book"
    introduction = (
        "Tadao Yamaoka's book trains a policy network, which predicts the move, and a value "
        "network, which predicts the winner. It then improves them in three steps. Transfer "
        "learning starts the value network from the policy network's weights, multitask learning "
        "trains one network to predict both, and residual blocks add skip connections to that "
        "network. The published figures are those that the book's readers report."
    )
    game = "shogi"
    recipe = "sgd"
    recipe_in_words = "SGD at a rate of 0.01 in batches of 32"
    widths = (16, 24, 32, 48, 64, 96, 128, 192)
    min_samples_at_published_width = 2_000_000
    published_games = "26,782 games that engines played on the floodgate server in 2016"
    published_samples = "one or more whole passes through its games"
    runs = (
        Run("policy", "Policy", "policy-cnn", timed_as="multitask-cnn"),
        Run("value", "Value", "value-cnn", timed_as="multitask-cnn"),
        Run(
            "transferred",
            "Value, transferred",
            "value-cnn",
            start_from="policy",
            timed_as="multitask-cnn",
        ),
        Run("multitask", "Multitask", "multitask-cnn"),
        Run("residual", "Residual", "resnet"),
    )
    columns = (TOP1, UNMASKED, _WINNER)
    published = (
        ("Published, after one pass", UNMASKED, Published(0.376, 0.376)),
        ("Published, at the end", UNMASKED, Published(0.42, 0.43)),
        ("Published, at the end", _WINNER, Published(0.67, 0.70)),
    )
    hypotheses = (
        Hypothesis("Transfer helps to predict winners", "transferred", "value", _WINNER),
        Hypothesis("Multitask learning helps to predict moves", "multitask", "policy", TOP1),
        Hypothesis("Multitask learning helps to predict winners", "multitask", "value", _WINNER),
        Hypothesis("Residual blocks help to predict moves", "residual", "multitask", TOP1),
        Hypothesis("Residual blocks help to predict winners", "residual", "multitask", _WINNER),
    )

    def choose_games(self, dataset: Dataset) -> tuple[Filters, str]:
        rule = (
            "The book keeps games of at least 50 moves that ended in resignation, between players "
            "who were both rated 2,500 or more."
        )
        passing = _count_rated_passing(dataset)
        if passing >= _MIN_PASSING_SHARE * dataset.games:
            return BOOK_FILTERS, f"{rule} That rule was applied."
        return Filters(decisive=True), (
            f"{rule} That rule was not applied, because it keeps {passing:,} of these games, which "
            "is under a tenth (a dan rank does not count as a rating). Every game that has a "
            "winner is used instead."
        )

    def max_samples(self, games: dict[str, GameSetSize]) -> int:
        return _MAX_PASSES * games[TRAINING].positions

    def differences(self, plan: Plan) -> list[str]:
        notes = [
            "Depth: the residual network has five blocks, as the book describes it. The book's "
            "repository builds four.",
            "Transfer: the transferred network has had the policy network's training as well as "
            "its own, as in the book.",
        ]
        if (
            plan.request.recipe == self.recipe
            and plan.samples < self.min_samples_at_published_width
        ):
            notes.append(
                "Short training: a plain network learns very slowly at first under the book's SGD. "
                "That favours the residual network and can hide the other effects. --recipe muon "
                "trains all five networks faster."
            )
        return notes


def _count_rated_passing(dataset: Dataset) -> int:
    """Count the games that meet the book's rule by true ratings, and not by the players' ranks."""
    passing = map(Selection(BOOK_FILTERS).apply, dataset.read())
    return sum(int((~np.isin(ratings(each), _DAN_RATINGS)).any(axis=0).sum()) for each in passing)
