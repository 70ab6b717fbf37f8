"""An encoder as an OpenVINO graph: storing it and running it."""

import os
import threading
from contextlib import suppress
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
        if not _has_fast_int8():
            # The same rounded numbers, multiplied as floats. OpenVINO may drop this setting.
            with suppress(RuntimeError):
                core.set_property("CPU", {"LP_TRANSFORMS_MODE": False})
        # Pinned, the threads of several processes would all sit on the first cores.
        settings = {"INFERENCE_NUM_THREADS": torch.get_num_threads(), "ENABLE_CPU_PINNING": False}
        return core.compile_model(core.read_model(self.xml, self.weights), "CPU", settings)


def _has_fast_int8() -> bool:
    """With AVX2 alone, OpenVINO's int8 products take up to twice as long as its float ones."""
    features = torch.cpu.get_capabilities()
    return not features.get("avx2") or bool(features.get("avx_vnni") or features.get("avx512_bw"))
