import os
from importlib import import_module
from typing import Any

from kibitz.inputs import Inputs
from kibitz.machine import usable_cores
from kibitz.model.outputs import Outputs


def onnx_runtime() -> Any:
    """Imported only when it is needed, and only with its telemetry off."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    return import_module("onnxruntime")


class Graph:
    """An ONNX graph, run on the CPU. ONNX Runtime's errors share no base class."""

    def __init__(self, graph: bytes, threads: int | None = None) -> None:
        onnxruntime = onnx_runtime()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = threads or usable_cores()
        # Between calls the cores are wanted for making the next batch.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(
            graph, options, ["CPUExecutionProvider"], enable_fallback=False
        )
        self.input_names = [each.name for each in self._session.get_inputs()]
        self._outputs = [each.name for each in self._session.get_outputs()]

    def outputs(self, inputs: Inputs) -> Outputs:
        answers = self._session.run(None, inputs.arrays(self.input_names))
        return Outputs(**dict(zip(self._outputs, answers, strict=True)))
