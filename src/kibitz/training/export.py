"""From a PyTorch network to the ONNX graph that plays."""

import copy
import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from kibitz.errors import KibitzError
from kibitz.inputs import Encoding
from kibitz.model.graph import Graph
from kibitz.nets.contract import Heads, graph_outputs, input_names


class _Exported(nn.Module):
    def __init__(self, network: nn.Module, arrays: dict[str, Tensor], heads: Sequence[str]) -> None:
        super().__init__()
        self.network, self.heads, self.wanted = network, heads, input_names(network)
        given = self._heads(arrays)
        self.input_names = list(dict.fromkeys([*self.wanted, *given.arrays_needed]))
        self.output_names = list(graph_outputs(given, arrays))

    def _heads(self, arrays: dict[str, Tensor]) -> Heads:
        policy, value, *_ = self.network(*(arrays[name] for name in self.wanted))
        return Heads(policy, value if "value" in self.heads else None)

    def forward(self, inputs: list[Tensor]) -> tuple[Tensor, ...]:
        arrays = dict(zip(self.input_names, inputs, strict=True))
        return tuple(graph_outputs(self._heads(arrays), arrays).values())


def onnx_graph(network: nn.Module, encoding: Encoding, heads: Sequence[str]) -> bytes:
    """The graph takes any number of positions, on any board that the encoding fits."""
    network = copy.deepcopy(network).to("cpu", memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    # The exporter would take a length of 1 for a constant.
    arrays = {
        name: torch.from_numpy(np.repeat(array, 2 if len(array) == 1 else 1, axis=0))
        for name, array in vars(encoding.example()).items()
    }
    graph, free = _Exported(network, arrays, heads).eval(), torch.export.Dim.DYNAMIC
    inputs = [arrays[name] for name in graph.input_names]
    any_size = encoding.fits_any_size and encoding.game.has_sizes
    free_axes = [
        {"slots": 2, "planes": 3 if any_size else 1}.get(name, 1) for name in graph.input_names
    ]
    with quietly():
        program = torch.onnx.export(
            graph,
            (inputs,),
            input_names=graph.input_names,
            output_names=graph.output_names,
            dynamic_shapes=[[dict.fromkeys(range(count), free) for count in free_axes]],
            verbose=False,
        )
    assert program is not None
    return _without_notes(program.model_proto)


def check_exportable(network: nn.Module, encoding: Encoding, heads: Sequence[str]) -> None:
    """Fails now, before the training that would be lost."""
    try:
        Graph(onnx_graph(network, encoding, heads)).outputs(encoding.example(7))
    except Exception as cause:
        raise KibitzError(
            f"{type(network).__name__} cannot be exported to ONNX for any number of positions. "
            "Its forward should use only tensor operations, with no branch on their values."
        ) from cause


@contextmanager
def quietly() -> Iterator[None]:
    """The exporter has much to say that no user can act on."""
    disabled = logging.root.manager.disable
    logging.disable(logging.WARNING)
    # The quantiser logs to the root, which would then get a handler and repeat all that we say.
    logging.root.addHandler(silent := logging.NullHandler())
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.root.removeHandler(silent)
        logging.disable(disabled)


def _without_notes(model: Any) -> bytes:
    """The exporter's notes hold stack traces, with the paths of the machine that trained."""
    graph = model.graph
    values = (*graph.input, *graph.output, *graph.value_info, *graph.initializer)
    for part in (model, graph, *graph.node, *values):
        del part.metadata_props[:]
    return bytes(model.SerializeToString())
