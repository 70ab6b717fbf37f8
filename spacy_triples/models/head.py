"""The shim of a head: a torch module whose size depends on the labels."""

from collections.abc import Callable
from typing import Any, Self

import srsly
import torch
from safetensors.torch import load, save
from thinc.api import get_torch_default_device

from ..torch_shim import ModuleShim


class HeadShim(ModuleShim):
    """Saves a module's arguments with its weights, so that loading can rebuild it."""

    def __init__(self, module_class: Callable[..., torch.nn.Module]) -> None:
        super().__init__()
        self._module_class = module_class

    def build(self, **arguments: Any) -> None:
        """Create the module with new weights."""
        self.cfg = arguments
        self._model = self._module_class(**arguments).to(get_torch_default_device()).eval()

    def to_bytes(self) -> bytes:
        state = {} if self._model is None else self._model.state_dict()
        weights = save({name: tensor.cpu().contiguous() for name, tensor in state.items()})
        return srsly.msgpack_dumps({"arguments": self.cfg, "weights": weights})

    def from_bytes(self, bytes_data: bytes) -> Self:
        saved: Any = srsly.msgpack_loads(bytes_data)
        if saved["arguments"]:
            self.build(**saved["arguments"])
            self._model.load_state_dict(load(saved["weights"]))
        return self
