"""From a PyTorch network to the ONNX graph that plays."""

import copy
import logging
import warnings
from typing import Any

import numpy as np
import torch
from torch import nn

from kibitz.games.inputs import NETWORK_INPUTS, Inputs


def onnx_graph(network: nn.Module, example: Inputs) -> bytes:
    """`example` needs two positions or more. The graph takes any number, on any size of board."""
    network = copy.deepcopy(network).to("cpu", memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    arguments = tuple(torch.from_numpy(np.array(array)) for array in example.for_network().values())
    free = torch.export.Dim.DYNAMIC
    shapes = [{0: free, 1: free, 2: free} if each.ndim == 4 else {0: free} for each in arguments]
    # The exporter has much to say that no user can act on.
    disabled = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                network,
                arguments,
                input_names=NETWORK_INPUTS,
                output_names=["policy", "value"],
                dynamic_shapes=shapes,
                verbose=False,
            )
    finally:
        logging.disable(disabled)
    assert program is not None
    model: Any = program.model_proto
    # The exporter's notes hold stack traces, with the paths of the machine that trained.
    graph = model.graph
    for part in (
        model,
        graph,
        *graph.node,
        *graph.input,
        *graph.output,
        *graph.value_info,
        *graph.initializer,
    ):
        del part.metadata_props[:]
    return bytes(model.SerializeToString())
