"""One encoder in up to two forms: torch for training and GPUs, OpenVINO for speed on a CPU."""

import copy
import json
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import srsly
import torch
from thinc.api import get_torch_default_device
from torch.utils.checkpoint import checkpoint

from ..batching import Ints, group_by_length, pad
from ..devices import has_bfloat16
from ..errors import TriplesError
from ..layers.dropout import mask_pieces, replace_dropouts
from ..runtime.graph import Graph, Precision
from ..torch_shim import ModuleShim
from .pieces import PieceSplitter
from .pretrained import Task, dump_weights, freeze_lower_layers, load_pretrained, restore
lazy from ..runtime.export import export_graph

FORMAT = 1
CALIBRATION_WINDOWS = 128
# Pieces per forward pass, padding included.
_CPU_BATCH = 640
_GPU_BATCH = 16384
_TRAINING_BATCH = 2048
# Past this many pieces in a training step, passes are run again instead of kept in memory.
_MAX_KEPT = 8192

# How much of the activations' range SmoothQuant moves into the weights. On bert-base, NNCF's 0.95
# leaves the vectors further from float32, and its bias correction brings them no closer.
SMOOTHING = 0.85
_restoring = threading.Lock()


class EncoderShim(ModuleShim):
    """Runs, saves and loads the encoder.

    Once optimized, it predicts through its graph whenever spaCy is on the CPU, and builds the
    torch module only if training or a GPU asks for it. Training outdates the graph, and saving
    then builds it anew.
    """

    pretrained = True
    splitter: PieceSplitter

    def __init__(
        self,
        *,
        mixed_precision: bool,
        frozen_layers: int,
        piece_dropout: float = 0.0,
        task: Task | None = None,
    ) -> None:
        """task: To keep a model's own output layer, and give its logits in place of vectors."""
        super().__init__()
        self.task = task
        self.mixed_precision = mixed_precision
        self.frozen_layers = frozen_layers
        self.piece_dropout = piece_dropout
        self.precision: Precision | None = None
        self.width = 0
        self._device = get_torch_default_device()
        self._graph: Graph | None = None
        self._config = ""
        self._weights = b""
        self._trained_on: deque[Ints] = deque(maxlen=CALIBRATION_WINDOWS)

    def load_pretrained(
        self, name: str, settings: Mapping[str, Any], *, letter_case: bool = False
    ) -> None:
        """Start from a model on the hub or in a folder."""
        module, self.splitter = load_pretrained(name, settings, self.task, letter_case=letter_case)
        self._config = module.config.to_json_string(use_diff=False)
        self.width = module.config.num_labels if self.task else module.config.hidden_size
        self._adopt(module)

    @property
    def module(self) -> Any:
        with _restoring:
            if self._model is None:
                self._adopt(restore(self._config, self._weights, self.task))
                self._weights = b""
        return self._model

    @cached_property
    def labels(self) -> list[str]:
        """The names of a task's logits."""
        named = json.loads(self._config)["id2label"]
        return [named[str(at)] for at in range(len(named))]

    def _adopt(self, module: Any) -> None:
        freeze_lower_layers(module, self.frozen_layers)
        replace_dropouts(module)
        self._model = module.to(self._device).eval()

    def encode(self, windows: Sequence[Ints], *, is_train: bool) -> torch.Tensor:
        """The vectors of all pieces, window after window: (pieces, width)."""
        if is_train:
            self._graph = None
            self._trained_on.extend(windows)
        on_cpu = self._device.type == "cpu"
        budget = _GPU_BATCH if not on_cpu else _TRAINING_BATCH if is_train else _CPU_BATCH
        lengths = [len(window) for window in windows]
        starts = np.cumsum([0, *lengths])
        vectors = torch.empty((starts[-1], self.width), device=self._device)
        with self.mode(is_train=is_train):
            for group in group_by_length(lengths, budget):
                ids, mask = pad([windows[index] for index in group])
                rows = (starts[group][:, None] + np.arange(mask.shape[1]))[mask]
                if self._graph is not None and on_cpu:
                    vectors.numpy()[rows] = self._graph(ids, mask)[mask]
                elif is_train and starts[-1] > _MAX_KEPT:
                    vectors[self._tensor(rows)] = checkpoint(
                        self._run_torch, self._tensor(ids), mask, use_reentrant=False
                    )
                else:
                    vectors[self._tensor(rows)] = self._run_torch(self._tensor(ids), mask)
        return vectors

    def _run_torch(self, ids: torch.Tensor, mask: np.ndarray) -> torch.Tensor:
        module, is_piece = self.module, self._tensor(mask)
        mask_id = getattr(module.config, "mask_token_id", None)
        if module.training and self.piece_dropout and mask_id is not None:
            size = module.get_input_embeddings().num_embeddings
            ids = mask_pieces(ids, is_piece, self.piece_dropout, mask_id=mask_id, vocabulary=size)
        reduced = self.mixed_precision and has_bfloat16(self._device)
        with torch.autocast(self._device.type, dtype=torch.bfloat16, enabled=reduced):
            output = module(input_ids=ids, attention_mask=is_piece.long())
        return output.last_hidden_state[is_piece].float()

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(array).to(self._device)

    def optimize(
        self,
        precision: Precision | None,
        samples: Sequence[Ints] = (),
        smoothing: float = SMOOTHING,
    ) -> None:
        """Build the graph in that precision, or with None go back to torch alone."""
        self._graph = None
        if precision is not None:
            module = self.module if self._device.type == "cpu" else copy.deepcopy(self.module).cpu()
            self._graph = export_graph(module, precision, samples, smoothing)
        self.precision = precision

    def to_device(self, device_type: str, device_id: int) -> None:
        self._device = torch.device("cpu" if device_type == "cpu" else f"cuda:{device_id}")
        if self._model is not None:
            self._model.to(self._device)

    def to_bytes(self) -> bytes:
        if not self.width:
            return srsly.msgpack_dumps({"format": FORMAT})
        if self.precision is not None and self._graph is None:
            self.optimize(self.precision, list(self._trained_on))
        graph = self._graph
        # Beside a graph the torch weights are the spare copy, so half precision will do.
        dtype = torch.float32 if graph is None else torch.float16
        return srsly.msgpack_dumps({
            "format": FORMAT,
            "config": self._config,
            "width": self.width,
            "tokenizer": self.splitter.arguments,
            "weights": self._weights or dump_weights(self.module, dtype),
            "graph": graph and [graph.xml, graph.weights, graph.precision],
        })  # fmt: skip

    def from_bytes(self, bytes_data: bytes) -> Self:
        saved: Any = srsly.msgpack_loads(bytes_data)
        if saved["format"] > FORMAT:
            raise TriplesError("this pipeline was saved by a newer spacy-triples; upgrade it")
        if "weights" in saved:
            self._model = None
            self._config, self._weights = saved["config"], saved["weights"]
            self.width = saved["width"]
            vars(self).pop("labels", None)
            self.splitter = PieceSplitter(*saved["tokenizer"])
            self._graph = saved["graph"] and Graph(*saved["graph"])
            self.precision = self._graph.precision if self._graph else None
        return self
