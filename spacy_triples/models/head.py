"""A head: a torch module on token vectors, whose size depends on the labels, as a thinc model."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Self

import numpy as np
import srsly
import torch
from safetensors.torch import load, save
from spacy.tokens import Doc
from thinc.api import Model, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Floats2d

from ..annotation.passages import Passage
from ..batching import group_by_length, pad
from ..torch_shim import ModuleShim

# Tokens per forward pass, padding included.
_CPU_BATCH = 2048
_GPU_BATCH = 8192

type Tok2Vec = Model[list[Doc], list[Floats2d]]
# Tensors that a head gave, each with its gradient.
type Gradients = list[tuple[torch.Tensor, torch.Tensor]]


class Rows(NamedTuple):
    """Passages of similar length, padded.

    members: Which of the input's passages they are.
    vectors: (passages, tokens, width).
    mask: (passages, tokens), true at real tokens.
    """

    members: list[int]
    vectors: torch.Tensor
    mask: torch.Tensor

    def ints(self, values: Any) -> torch.Tensor:
        """Whole numbers, on the same device."""
        return torch.as_tensor(values, dtype=torch.int64, device=self.mask.device)


class HeadInput(NamedTuple):
    """Docs, and what to do with them. The model's output has the result of each call of `run`.

    passages: Each with the index of its Doc.
    run: Is given the torch module and some rows.
    """

    docs: list[Doc]
    passages: list[tuple[int, Passage]]
    run: Callable[[Any, Rows], Any]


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


def build_head(
    name: str, module_class: Callable[..., torch.nn.Module], tok2vec: Tok2Vec, **options: Any
) -> Model[HeadInput, Iterable]:
    """The module is given the options, the width of the vectors, and the sizes of the labels."""
    return Model(
        f"spacy_triples.{name}",
        _forward,
        init=_init,
        layers=[tok2vec],
        refs={"tok2vec": tok2vec},
        shims=[HeadShim(module_class)],
        attrs={"options": options, "dropout_rate": 0.0},
    )


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    """X: Some Docs. Y: The module's arguments that come from the labels."""
    tok2vec = model.get_ref("tok2vec")
    tok2vec.initialize(X=X)
    shim: Any = model.shims[0]
    shim.build(width=tok2vec.predict(X)[0].shape[1], **Y, **model.attrs["options"])


def _forward(
    model: Model, inputs: HeadInput, is_train: bool
) -> tuple[Iterable, Callable[[Gradients], Any]]:
    shim: Any = model.shims[0]
    per_doc, backprop_tok2vec = model.get_ref("tok2vec")(inputs.docs, is_train)
    joined = model.ops.xp.concatenate([rows for rows in per_doc if len(rows)])
    vectors = xp2torch(joined, requires_grad=is_train, device=shim.device)
    starts = np.cumsum([0, *map(len, inputs.docs)])
    shim.module.dropout.p = model.attrs["dropout_rate"]

    def backprop(gradients: Gradients) -> Any:
        if gradients:
            torch.autograd.backward([t for t, _ in gradients], [d for _, d in gradients])
        # The encoder waits for every listener, so this one answers even with nothing to learn.
        d_vectors = torch.zeros_like(vectors) if vectors.grad is None else vectors.grad
        d_joined: Any = torch2xp(d_vectors, ops=model.ops)
        return backprop_tok2vec(model.ops.xp.split(d_joined, starts[1:-1].tolist()))

    # At prediction the results are computed as they are read, so those of a book never pile up.
    results = _run(shim, vectors, starts, inputs, is_train)
    return list(results) if is_train else results, backprop


def _run(
    shim: HeadShim, vectors: torch.Tensor, starts: np.ndarray, inputs: HeadInput, is_train: bool
) -> Iterator[Any]:
    device = vectors.device
    rows = [starts[doc] + passage.tokens for doc, passage in inputs.passages]
    budget = _CPU_BATCH if device.type == "cpu" else _GPU_BATCH
    for group in group_by_length([len(row) for row in rows], budget):
        tokens, mask = (torch.from_numpy(a).to(device) for a in pad([rows[at] for at in group]))
        with shim.mode(is_train=is_train):
            result = inputs.run(shim.module, Rows(group, vectors[tokens], mask))
        yield result
