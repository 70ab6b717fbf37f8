"""What every torch module of ours needs in order to live inside a thinc model."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, Protocol, runtime_checkable

import torch
from thinc.api import PyTorchShim

type Masks = Mapping[str, torch.Tensor]


@runtime_checkable
class ModuleOptimizer(Protocol):
    """An optimizer that steps whole torch modules instead of one array at a time."""

    def step_module(
        self, module: torch.nn.Module, *, pretrained: bool, inherited: Masks
    ) -> None: ...


class ModuleShim(PyTorchShim):
    """Holds a module that is built late, at initialization or on loading.

    thinc's own shim leaves a module in training mode after each prediction, so that threads
    sharing it would predict with dropout. Here it is in evaluation mode except inside `mode`.

    inherited: By parameter name, the weights that this training took over from a base model.
    """

    pretrained: ClassVar[bool] = False

    def __init__(self) -> None:
        super().__init__(None)
        self.inherited: Masks = {}

    @property
    def module(self) -> Any:
        """The torch module."""
        return self._model

    @contextmanager
    def mode(self, *, is_train: bool) -> Iterator[None]:
        """Switch dropout and gradients on for training, or gradients off for prediction."""
        if not is_train:
            with torch.no_grad():
                yield
            return
        self.module.train()
        try:
            yield
        finally:
            self.module.eval()

    def finish_update(self, optimizer: Any) -> None:
        if self._model is None:
            return
        if isinstance(optimizer, ModuleOptimizer):
            optimizer.step_module(self._model, pretrained=self.pretrained, inherited=self.inherited)
        else:
            super().finish_update(optimizer)
