"""Decides which evaluator a run trains, and builds the loop that starts or resumes it."""

import logging
import math
from dataclasses import replace
from functools import cached_property

import torch

from kibitz._core import Network
from kibitz.errors import KibitzError
from kibitz.inputs.sparse import Sparse
from kibitz.model.evaluator import NNUE
from kibitz.nets.nnue import Nnue
from kibitz.training import devices
from kibitz.training.checkpoint import Checkpoint, RunState
from kibitz.training.nnue.learner import learner_for
from kibitz.training.nnue.loop import NnueLoop
from kibitz.training.nnue.targets import USUAL_SCORE_WEIGHT, NnueTargets
from kibitz.training.optim.recipes import RECIPES
from kibitz.training.options import TrainingOptions
from kibitz.training.planning.budget import Budget
from kibitz.training.planning.plan import Architecture, TrainingPlan
from kibitz.words import counted

log = logging.getLogger(__name__)

#: The default budget ends after this many passes through the games.
_MAX_EPOCHS = 30
#: A small corpus gets smaller batches, so that each pass still has this many steps.
_MIN_STEPS_PER_EPOCH = 100
_MIN_BATCH_SIZE = 256
#: A GPU needs a large batch to be kept busy. This size has not been tuned.
_GPU_BATCH_SIZE = 32_768
#: A batch is shared among threads in parts of about this many positions or more.
_MIN_PART_SIZE = 1024


class NnuePlan(TrainingPlan):
    """The plan of the evaluator, which learns from runs of positions that the core holds."""

    supports_distillation = False

    @classmethod
    def check_options(cls, architecture: Architecture, options: TrainingOptions) -> None:
        super().check_options(architecture, options)
        if options.balance:
            raise KibitzError(f"--balance is for imitating people, which {NNUE} does not do.")

    @cached_property
    def encoding(self) -> Sparse:
        return Sparse(self.data.game, self.data.size)

    def loop(self, checkpoint: Checkpoint | None) -> NnueLoop:
        data, options, ranks, targets = self.data, self.options, self.ranks, self._targets()
        network, recipe = self._network(), RECIPES[options.recipe]
        budget = Budget.of(options, targets.positions, 1)
        if budget.seconds and budget.samples:
            budget = replace(budget, samples=_MAX_EPOCHS * targets.positions)
        is_gpu = devices.is_accelerator(self.device)
        largest = _GPU_BATCH_SIZE if is_gpu else recipe.batch_size
        usual = min(max(targets.positions // _MIN_STEPS_PER_EPOCH, _MIN_BATCH_SIZE), largest)
        batch_size = options.batch_size or usual
        threads = 1 if is_gpu else torch.get_num_threads()
        parts = min(threads, math.ceil(batch_size / ranks.count / _MIN_PART_SIZE))
        resumed = ranks.from_first(lambda: checkpoint and checkpoint.load())
        channels = network.own.shape[1]
        learner = learner_for(self.device)(
            network, recipe, self.device, options.lr_scale, options.lr
        )
        loop = NnueLoop(
            learner=learner,
            heads=["value"],
            data=data,
            encoding=self.encoding,
            budget=budget,
            options=options,
            state=resumed.state if resumed else RunState({"channels": channels}, batch_size),
            checkpoint=checkpoint if ranks.is_first else None,
            batch_size=batch_size,
            parts=parts,
            # The base's own errors are in the scores of its self-play games, so validation would
            # prefer it to a stronger network. It therefore does not count as a candidate.
            starts_trained=bool(self.base) and not data.teaching.self_play_games,
            ranks=ranks,
            targets=targets,
        )
        if resumed:
            log.info(f"Resuming after {loop.state.samples:,} samples.")
            loop.restore(resumed.tensors)
        where = self.device if is_gpu else counted(parts, "CPU thread")
        log.info(f"Network: {NNUE}, {channels} channels, on {where}.")
        return loop

    def _targets(self) -> NnueTargets:
        """Decide whether positions that have a result but no score are learnt from, and say so."""
        data, weight = self.data, self.options.score_weight or USUAL_SCORE_WEIGHT
        scored = data.teaching.scored
        if not (scored or data.games_with_result):
            raise KibitzError(
                f"{NNUE} learns from scores and results, and these games have neither. "
                f"`kibitz generate {data.game.name}-nnue --label RECORDS -o scored` scores them."
            )
        # Where scores outweigh the other games' results, those would add only noise and time.
        uses_results = bool(data.games_with_result) and weight * scored < data.positions - scored
        if uses_results:
            log.warning(
                f"{'Few' if scored else 'None'} of these positions have an engine's score, and "
                "results and moves alone make a weaker evaluator. For a stronger one, train on "
                f"what `kibitz generate {data.game.name}-nnue --label RECORDS -o scored` writes, "
                "or run `kibitz improve` on this one."
            )
        else:
            log.info(f"Engines have scored {scored:,} positions. It learns from the quiet ones.")
        return NnueTargets(
            data.game, weight, uses_results, data.positions if uses_results else scored
        )

    def _network(self) -> Nnue:
        """Return a new network, with the base model's weights if there is one."""
        game, base, channels = self.data.game, self.base, self.options.channels
        if base:
            base.require_game(game.name, "learn")
            if not base.is_evaluator:
                raise KibitzError(
                    f"{NNUE} cannot start from {base.name}, which is not an {NNUE}. To learn from "
                    f"it, train on what `kibitz generate {base.name}` writes."
                )
            own = base.evaluator.rows.shape[1]
            channels = channels or own
            if channels < own:
                raise KibitzError(
                    f"{base.name} has {own} channels, and cannot be narrowed. Leave out --channels."
                )
        if channels and channels % Network.BLOCK:
            raise KibitzError(f"--channels must be a multiple of {Network.BLOCK} for {NNUE}.")
        with devices.seeded(self.options.seed):
            network = Nnue(game.name, channels) if channels else Nnue(game.name)
        if base:
            network.start_from(*map(torch.tensor, (base.evaluator.rows, base.evaluator.heads)))
        return network
