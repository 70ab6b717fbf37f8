"""An encoder as an OpenVINO graph: storing it and running it."""

import os
import threading
from typing import Any, Literal

import numpy as np
import torch
from numpy.typing import NDArray

from ..batching import Ints
from ._openvino import import_openvino

type Precision = Literal["int8", "float"]


class Graph:
    """A serialized graph, compiled for this CPU when it first runs."""

    def __init__(self, xml: bytes, weights: bytes, precision: Precision) -> None:
        self.xml = xml
        self.weights = weights
        self.precision = precision
        self._lock = threading.Lock()
        self._requests: dict[int, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Graph, (self.xml, self.weights, self.precision)

    def __call__(self, ids: Ints, mask: NDArray[np.bool_]) -> NDArray[np.float32]:
        """Piece ids and their mask, (windows, pieces), to (windows, pieces, width)."""
        with self._lock:
            # A forked process cannot use its parent's threads.
            process = os.getpid()
            if process not in self._requests:
                self._requests[process] = self._compile().create_infer_request()
            return self._requests[process].infer([ids, mask.astype(np.int64)])[0]

    def _compile(self) -> Any:
        core = import_openvino().Core()
        # Pinned, the threads of several processes would all sit on the first cores.
        settings = {"INFERENCE_NUM_THREADS": torch.get_num_threads(), "ENABLE_CPU_PINNING": False}
        return core.compile_model(core.read_model(self.xml, self.weights), "CPU", settings)
