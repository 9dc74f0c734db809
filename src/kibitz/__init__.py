"""kibitz learns a board game by watching.

These names are the whole public API. Each is imported on first use, so that `import kibitz` is
quick and only `train` and `improve` bring in PyTorch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "analysis.coaching": ["Coaching", "coach"],
    "analysis.review": ["Review", "ReviewedMove", "review"],
    "analysis.scouting": ["Scouting", "scout"],
    "analysis.translating": ["translated"],
    "arena.match": ["MatchResult", "match"],
    "data.filters": ["Filters"],
    "data.games": ["convert", "read"],
    "data.overview": ["describe"],
    "data.positions": ["Batch"],
    "data.preparing": ["Prepared", "prepare"],
    "data.training_set": ["batches"],
    "errors": ["KibitzError"],
    "model.curves": ["write_curves"],
    "model.evaluating": ["evaluate"],
    "model.model": ["Model", "Prediction", "load"],
    "model.scores": ["Evaluation"],
    "protocols.engine.serve": ["run_engine"],
    "protocols.launcher": ["write_launcher"],
    "records.record": ["Record"],
    "records.report": ["Problem", "Report"],
    "records.tree": ["Variation"],
    "records.writing": ["write"],
    "selfplay.generating": ["Generated", "generate"],
    "selfplay.improving": ["Improved", "improve"],
    "selfplay.rounds": ["Round"],
    "training.base_loop": ["Progress"],
    "training.bot.gain": ["Personal"],
    "training.registering": ["register"],
    "training.result": ["TrainedModel", "TrainingReport"],
    "training.run": ["train"],
    "web.pages": ["write_review"],
    "web.server": ["serve"],
}

__all__ = [
    "Batch",
    "Coaching",
    "Evaluation",
    "Filters",
    "Generated",
    "Improved",
    "KibitzError",
    "MatchResult",
    "Model",
    "Personal",
    "Prediction",
    "Prepared",
    "Problem",
    "Progress",
    "Record",
    "Report",
    "Review",
    "ReviewedMove",
    "Round",
    "Scouting",
    "TrainedModel",
    "TrainingReport",
    "Variation",
    "batches",
    "coach",
    "convert",
    "describe",
    "evaluate",
    "generate",
    "improve",
    "load",
    "match",
    "prepare",
    "read",
    "register",
    "review",
    "run_engine",
    "scout",
    "serve",
    "train",
    "translated",
    "write",
    "write_curves",
    "write_launcher",
    "write_review",
]

if TYPE_CHECKING:
    from kibitz.analysis.coaching import Coaching, coach
    from kibitz.analysis.review import Review, ReviewedMove, review
    from kibitz.analysis.scouting import Scouting, scout
    from kibitz.analysis.translating import translated
    from kibitz.arena.match import MatchResult, match
    from kibitz.data.filters import Filters
    from kibitz.data.games import convert, read
    from kibitz.data.overview import describe
    from kibitz.data.positions import Batch
    from kibitz.data.preparing import Prepared, prepare
    from kibitz.data.training_set import batches
    from kibitz.errors import KibitzError
    from kibitz.model.curves import write_curves
    from kibitz.model.evaluating import evaluate
    from kibitz.model.model import Model, Prediction, load
    from kibitz.model.scores import Evaluation
    from kibitz.protocols.engine.serve import run_engine
    from kibitz.protocols.launcher import write_launcher
    from kibitz.records.record import Record
    from kibitz.records.report import Problem, Report
    from kibitz.records.tree import Variation
    from kibitz.records.writing import write
    from kibitz.selfplay.generating import Generated, generate
    from kibitz.selfplay.improving import Improved, improve
    from kibitz.selfplay.rounds import Round
    from kibitz.training.base_loop import Progress
    from kibitz.training.bot.gain import Personal
    from kibitz.training.registering import register
    from kibitz.training.result import TrainedModel, TrainingReport
    from kibitz.training.run import train
    from kibitz.web.pages import write_review
    from kibitz.web.server import serve
else:

    def __getattr__(name):
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"kibitz.{module}"), name)
        if name == "__version__":
            return import_module("kibitz._core").VERSION
        raise AttributeError(f"module 'kibitz' has no attribute {name!r}")

    def __dir__():
        return __all__
