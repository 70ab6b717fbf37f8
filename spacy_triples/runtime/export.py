"""From a torch encoder to an OpenVINO graph, in float or int8."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch

from ..batching import Ints
from ._openvino import import_nncf, import_openvino
from .graph import Graph, Precision


class _LastLayer(torch.nn.Module):
    def __init__(self, encoder: torch.nn.Module) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state


def export_graph(
    encoder: torch.nn.Module, precision: Precision, samples: Sequence[Ints], smoothing: float
) -> Graph:
    """Convert a Hugging Face encoder that is on the CPU.

    samples: Piece ids of typical inputs, from which int8 takes its ranges.
    """
    openvino = import_openvino()
    example = (torch.full((2, 8), 5), torch.ones((2, 8), dtype=torch.int64))
    dynamic = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    program = torch.export.export(
        _LastLayer(encoder).eval(), example, dynamic_shapes=(dynamic, dynamic)
    )
    model = openvino.convert_model(program)
    if precision == "int8":
        model = _quantize(model, samples, smoothing)
    with TemporaryDirectory() as folder:
        path = Path(folder, "encoder.xml")
        openvino.save_model(model, path, compress_to_fp16=precision == "float")
        return Graph(path.read_bytes(), path.with_suffix(".bin").read_bytes(), precision)


def _quantize(model: Any, samples: Sequence[Ints], smoothing: float) -> Any:
    nncf = import_nncf()
    inputs = [[ids[None], np.ones_like(ids[None])] for ids in samples]
    settings = nncf.AdvancedQuantizationParameters(
        disable_bias_correction=True,
        smooth_quant_alphas=nncf.AdvancedSmoothQuantParameters(matmul=smoothing),
    )
    # NNCF draws its progress bars on standard output.
    with redirect_stdout(sys.stderr):
        return nncf.quantize(
            model,
            nncf.Dataset(inputs),
            model_type=nncf.ModelType.TRANSFORMER,
            subset_size=len(inputs),
            advanced_parameters=settings,
        )
