"""What is special to a run of the default network.

It is sized by the budget, shared among threads, saved small, and can go on from a trained one.
"""

from torch import nn

from kibitz.nets.default import DefaultNet
from kibitz.training import compact
from kibitz.training.base_loop import Saved
from kibitz.training.budget import Budget
from kibitz.training.loop import Loop
from kibitz.training.plan import Plan
from kibitz.training.recipes import RECIPES
from kibitz.training.sizing import Size, choose_size, time_steps
from kibitz.training.workers import parts_for


class _Loop(Loop):
    def saved(self) -> Saved:
        return self._as_saved(*compact.saved(self))


class DefaultPlan(Plan):
    _loop_kind = _Loop

    @property
    def _goes_on_from_base(self) -> bool:
        if not self.base or self.base.architecture["name"] != self.options.arch:
            return False
        return bool(self.options.sizes.items() <= self.base.architecture["arguments"].items())

    def _batch_size(self, arguments: dict[str, int]) -> int:
        """The shortest runs need more steps than the usual batch gives them."""
        usual = RECIPES[self.options.recipe].batch_size
        return self.options.batch_size or (usual if arguments["blocks"] else usual // 2)

    def _parts(self, batch_size: int) -> int:
        return parts_for(batch_size) if self.device.type == "cpu" else 1

    def _usual_sizes(self, budget: Budget) -> dict[str, int]:
        def seconds_a_sample(size: Size) -> float:
            arguments = self._arguments(size._asdict())
            learner = self._learner(self._network(arguments))
            batch_size = self._batch_size(arguments)
            draw = self.data.first_draw(batch_size)
            return time_steps(learner, self.encoding, draw, self._parts(batch_size))

        distinct_samples = self.data.positions * self.data.symmetries
        return choose_size(self.data.game, budget, distinct_samples, seconds_a_sample)._asdict()

    def _begin_teaching(self, loop: Loop) -> None:
        super()._begin_teaching(loop)
        network: nn.Module = loop.learner.network
        assert isinstance(network, DefaultNet)
        if not (self.base and self.base.file.manifest.play["taught"]):
            network.mover.begin_teacher()
