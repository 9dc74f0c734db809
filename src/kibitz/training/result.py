"""What a finished run hands back, and what it writes into its model's manifest."""

from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import safetensors.torch

from kibitz.data.filters import Filters
from kibitz.model.file import Manifest, ModelFile
from kibitz.model.model import Model
from kibitz.model.scores import Evaluation
from kibitz.training.export import onnx_graph
from kibitz.training.loop import Loop

_SETTINGS = (
    "minutes",
    "epochs",
    "recipe",
    "batch_size",
    "learning_rate",
    "augment",
    "split",
    "seed",
)


@dataclass(frozen=True)
class TrainingReport:
    #: Distinct games trained on, and their positions.
    games: int
    positions: int
    samples: int
    #: In the training loop, over every sitting of a resumed run.
    seconds: float
    #: Processor time spent making batches, in that same span.
    batch_seconds: float
    parameters: int
    #: None if there were no such games. An interrupted run does not score its test games.
    validation: Evaluation | None
    test: Evaluation | None
    interrupted: bool

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


class TrainedModel(Model):
    """A model, and the report of the run that has just made it."""

    def __init__(self, file: ModelFile, name: str, report: TrainingReport) -> None:
        super().__init__(file, name)
        self.report = report


def model_file(loop: Loop, filters: Filters, base: Model | None) -> ModelFile:
    """It holds no time of day and no duration, so that the same run writes the same bytes."""
    data, encoding, options, network = loop.data, loop.encoding, loop.options, loop.learner.network
    manifest = Manifest(
        game=data.game.name,
        rules=data.commonest_rules,
        size=data.size,
        encoding={"name": encoding.name, "version": encoding.version},
        architecture={
            "name": options.arch,
            "arguments": loop.state.architecture,
            "heads": loop.heads,
            "parameters": sum(weight.numel() for weight in network.parameters()),
        },
        data={
            "games": data.games,
            "positions": data.positions,
            "games_with_result": data.games_with_result,
            "games_with_ratings": data.games_with_ratings,
            "filters": filters.given(),
        },
        training={
            "samples": loop.state.samples,
            "kept_samples": loop.state.kept_samples or loop.state.samples,
            "from": base and Path(base.name).name,
            "finished": loop.spent == 1,
            **{name: getattr(options, name) for name in _SETTINGS},
            "curves": loop.state.curves,
        },
        metrics={"validation": None, "test": None},
        play={"mode": loop.heads[0]},
        kibitz_version=version("kibitz"),
    )
    weights = safetensors.torch.save(loop.learner.weights())
    return ModelFile(
        manifest, weights, onnx_graph(network, encoding, loop.heads), encoding.vocabulary
    )
