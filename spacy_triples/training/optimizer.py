"""AdamW as the papers use it, inside spaCy's training loop."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from thinc.api import Optimizer, registry

from ..torch_shim import Masks
from .memory import reuse_freed_memory


@registry.optimizers("spacy_triples.AdamW.v1")
def make_adamw(
    learn_rate: float = 5e-5,
    head_learn_rate: float = 1e-3,
    total_steps: int | str = 0,
    warmup: float = 0.06,
    weight_decay: float = 0.01,
    grad_clip: float = 1.0,
) -> Optimizer:
    """Fused AdamW with one rate for the encoder and one for the heads.

    learn_rate: For weights that come trained, and for any component that is not ours.
    head_learn_rate: For the new weights of our heads.
    total_steps: The rates fall linearly to zero over this many steps; with 0 they are constant.
    warmup: The share of those steps over which the rates first rise.
    weight_decay: For matrices; biases and norms get none.
    grad_clip: The largest norm of all gradients together.
    """
    if total_steps == "${training.max_steps}":
        # nlp.initialize() and nlp.resume_training() leave references unresolved. They serve a
        # loop of the user's own, whose length we do not know.
        total_steps = 0
    return AdamW(
        _Schedule(learn_rate, int(total_steps), warmup),
        head_factor=head_learn_rate / learn_rate,
        weight_decay=weight_decay,
        grad_clip=grad_clip,
    )


@dataclass
class _Schedule(Iterator[float]):
    """No generator, because `n_process` pickles a pipeline with its optimizer."""

    peak: float
    total_steps: int
    warmup: float
    step: int = 0

    def __next__(self) -> float:
        self.step += 1
        if not self.total_steps:
            return self.peak
        rising, end = max(self.total_steps * self.warmup, 1), self.total_steps + 1
        return self.peak * max(min(self.step / rising, (end - self.step) / max(end - rising, 1)), 0)


class AdamW(Optimizer):
    """Steps our torch modules together; anything else gets thinc's Adam, array by array.

    spaCy finishes each component's update in turn. The first call of a round steps every module
    seen so far and clears its gradients, which is what lets them be clipped as one.
    """

    def __init__(
        self,
        learn_rate: Iterator[float],
        *,
        head_factor: float,
        weight_decay: float,
        grad_clip: float,
    ) -> None:
        super().__init__(
            learn_rate,  # type: ignore[arg-type]
            L2=weight_decay,
            grad_clip=grad_clip,
            use_averages=False,
        )
        self._head_factor = head_factor
        self._modules: set[torch.nn.Module] = set()
        self._inherited: dict[torch.Tensor, torch.Tensor] = {}
        self._fused = torch.optim.AdamW([{"params": [], "factor": 1.0}], fused=True)

    def step_module(self, module: torch.nn.Module, *, pretrained: bool, inherited: Masks) -> None:
        """Take the module on if it is new, and apply all waiting gradients."""
        if module not in self._modules:
            self._add(module, 1.0 if pretrained else self._head_factor)
            self._inherited |= {module.get_parameter(name): inherited[name] for name in inherited}
        self._step()

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        # The last listener, which completes the encoder's gradient, may be a stock component.
        self._step()
        return super().__call__(*arguments, **options)

    def dump_state(self) -> dict[str, torch.Tensor]:
        """The running averages of our modules' gradients."""
        state = self._fused.state_dict()["state"]
        return {f"{at} {name}": value for at, own in state.items() for name, value in own.items()}

    def load_state(self, dumped: dict[str, torch.Tensor]) -> None:
        """Go on from `dump_state`, after the same modules were stepped in the same order."""
        whole = self._fused.state_dict()
        for key, value in dumped.items():
            at, name = key.split()
            whole["state"].setdefault(int(at), {})[name] = value
        self._fused.load_state_dict(whole)

    def _step(self) -> None:
        groups = self._fused.param_groups
        waiting = [p for group in groups for p in group["params"] if p.grad is not None]
        if not waiting:
            return
        if self.grad_clip:
            torch.nn.utils.clip_grad_norm_(waiting, self.grad_clip, foreach=True)
        for group in groups:
            group["lr"] = self.learn_rate * group["factor"]
        with self._slowing_inherited():
            self._fused.step()
        self._fused.zero_grad()

    @contextmanager
    def _slowing_inherited(self) -> Iterator[None]:
        """Shorten the step of a head's inherited weights to the encoder's.

        At the heads' rate, forty steps on a few sentences erase all that a base model knew.
        torch has one rate per tensor, and ours hold old and new labels side by side.
        """
        before = {weights: weights.detach().clone() for weights in self._inherited}
        yield
        with torch.no_grad():
            for weights, mask in self._inherited.items():
                slowed = before[weights].lerp(weights, 1 / self._head_factor)
                weights.copy_(slowed.where(mask, weights))

    def _add(self, module: torch.nn.Module, factor: float) -> None:
        reuse_freed_memory()
        self._modules.add(module)
        for is_matrix, decay in ((True, self.L2), (False, 0.0)):
            params = [p for p in module.parameters() if (p.ndim > 1) == is_matrix]
            self._fused.add_param_group({"params": params, "weight_decay": decay, "factor": factor})
