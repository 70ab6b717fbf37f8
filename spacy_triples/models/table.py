"""The thinc architecture of `epre`: token vectors in, tables out, batched by length."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from ..annotation.gold import Cell
from ..annotation.passages import Passage
from ..batching import group_by_length, pad
from ..errors import TriplesError
from ..layers.table import TableFiller, Tables
from .head import HeadShim

# Tokens per forward pass, padding included.
_CPU_BATCH = 2048
_GPU_BATCH = 8192


@dataclass(frozen=True, slots=True)
class TableInput:
    """Docs and how to read them.

    passages: Each with the index of its Doc.
    min_logit, max_entities: Which predicted spans of each passage become candidates.
    given: For each passage, spans that are candidates whatever their score.
    """

    docs: list[Doc]
    passages: list[tuple[int, Passage]]
    min_logit: float
    max_entities: int
    given: Sequence[Collection[Cell]] | None = None


class TableBatch(NamedTuple):
    """The tables of some passages, and which of the input's passages they are."""

    passages: list[int]
    tables: Tables


# For each batch, the gradients of its entity logits and its relation logits.
type TableGradients = list[tuple[torch.Tensor, torch.Tensor]]


@registry.architectures("spacy_triples.TableFiller.v1")
def build_table_filler(
    tok2vec: Model[list[Doc], list[Floats2d]],
    key_width: int = 64,
    pair_width: int = 384,
    parts: Sequence[int] = (1, 1, 1),
    gate: Literal["concat", "add", "none"] = "concat",
    links: Literal["spans", "starts"] = "spans",
    dense_loss: bool = False,
    normalize: bool = False,
) -> Model[TableInput, Iterable[TableBatch]]:
    """EPRE's partition, gates and tables on top of token vectors.

    tok2vec: Gives a vector per token; usually a TransformerListener.
    key_width: The width of the entity table's queries and keys, per type. Must be even.
    pair_width: The width of an entity's vector in the relation table.
    parts: The proportions of the entity, shared and relation part; of two parts; or of one.
    gate: How a task's part and the shared part are joined.
    links: What the relation table reads of two entities.
    dense_loss: Train the relation table on all pairs of tokens, not of candidate entities.
    normalize: Bring each token's vector to a mean of 0 and a variance of 1.
    """
    if not (1 <= len(parts) <= 3 and min(parts) > 0):
        raise TriplesError(f"parts must be one to three numbers above 0, not {list(parts)}")
    if dense_loss and links != "starts":
        raise TriplesError('dense_loss is over pairs of tokens, so it needs links = "starts"')
    options = {
        "key_width": key_width, "pair_width": pair_width, "parts": list(parts), "gate": gate,
        "links": links, "dense_loss": dense_loss, "normalize": normalize,
    }  # fmt: skip
    return Model(
        "spacy_triples.table_filler",
        _forward,
        init=_init,
        layers=[tok2vec],
        refs={"tok2vec": tok2vec},
        shims=[HeadShim(TableFiller)],
        attrs={"options": options, "dropout_rate": 0.0},
    )


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    """X: Some Docs. Y: The numbers of entity types and of relations."""
    tok2vec = model.get_ref("tok2vec")
    tok2vec.initialize(X=X)
    shim: Any = model.shims[0]
    width = tok2vec.predict(X)[0].shape[1]
    shim.build(width=width, types=Y[0], relations=Y[1], **model.attrs["options"])


def add_labels(model: Model, *, types: int, relations: int) -> None:
    """Grow a trained model to these numbers of labels."""
    shim: Any = model.shims[0]
    earlier = shim.module
    shim.build(**shim.cfg | {"types": types, "relations": relations})
    shim.inherited = shim.module.inherit(earlier)


def _forward(
    model: Model, inputs: TableInput, is_train: bool
) -> tuple[Iterable[TableBatch], Callable[[TableGradients], Any]]:
    shim: Any = model.shims[0]
    per_doc, backprop_tok2vec = model.get_ref("tok2vec")(inputs.docs, is_train)
    joined = model.ops.xp.concatenate([rows for rows in per_doc if len(rows)])
    vectors = xp2torch(joined, requires_grad=is_train, device=shim.device)
    starts = np.cumsum([0, *map(len, inputs.docs)])
    shim.module.dropout.p = model.attrs["dropout_rate"]
    # At prediction the batches are computed as they are read, so a book's tables never pile up.
    batches: Iterable[TableBatch] = _fill_tables(shim, vectors, starts, inputs, is_train)
    if is_train:
        batches = list(batches)

    def backprop(gradients: TableGradients) -> Any:
        torch.autograd.backward(
            [logits for _, t in batches for logits in (t.entity_logits, t.relation_logits)],
            [gradient for pair in gradients for gradient in pair],
        )
        # The encoder waits for every listener, so this one answers even with nothing to learn.
        d_vectors = torch.zeros_like(vectors) if vectors.grad is None else vectors.grad
        d_joined: Any = torch2xp(d_vectors, ops=model.ops)
        return backprop_tok2vec(model.ops.xp.split(d_joined, starts[1:-1].tolist()))

    return batches, backprop


def _fill_tables(
    shim: HeadShim, vectors: torch.Tensor, starts: np.ndarray, inputs: TableInput, is_train: bool
) -> Iterator[TableBatch]:
    device = vectors.device
    rows = [starts[doc] + passage.tokens for doc, passage in inputs.passages]
    budget = _CPU_BATCH if device.type == "cpu" else _GPU_BATCH
    for group in group_by_length([len(row) for row in rows], budget):
        tokens, mask = (torch.from_numpy(a).to(device) for a in pad([rows[at] for at in group]))
        options: dict[str, Any] = {
            "min_logit": inputs.min_logit,
            "max_entities": inputs.max_entities,
        }
        if inputs.given is not None:
            given = [(row, *cell) for row, at in enumerate(group) for cell in inputs.given[at]]
            options["given"] = tokens.new_tensor(given).view(-1, 3)
        with shim.mode(is_train=is_train):
            tables = shim.module(vectors[tokens], mask, **options)
        yield TableBatch(group, tables)
