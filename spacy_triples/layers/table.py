"""EPRE: partition each token's vector, gate the parts, and fill an entity and a relation table."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .cells import DotTable
from .dropout import Dropout
from .links import SpanLinks, StartLinks
from .partition import Gate, partition


class Tables(NamedTuple):
    """The logits of a batch of passages.

    entity_logits: (passages, tokens, tokens, types). Cell [p, i, j] is the span from token i to
        token j inclusive; it is -inf where there is no such span.
    spans: (candidates, 3), the passage, first token and last token of each candidate entity.
    pairs: (pairs, 2), rows of `spans`: every subject and object within one passage.
    relation_logits: (pairs, relations).
    is_dense: Whether `spans` are all single tokens instead, each for the entities that start there.
    """

    entity_logits: Tensor
    spans: Tensor
    pairs: Tensor
    relation_logits: Tensor
    is_dense: bool


class TableFiller(nn.Module):
    """The whole head. `build_table_filler` describes its options."""

    def __init__(
        self,
        *,
        width: int,
        types: int,
        relations: int,
        key_width: int,
        pair_width: int,
        parts: Sequence[int] = (1, 1, 1),
        gate: str = "concat",
        links: str = "spans",
        dense_loss: bool = False,
        normalize: bool = False,
    ) -> None:
        super().__init__()
        self.dense_loss = dense_loss
        self.normalize = (
            nn.LayerNorm(width, elementwise_affine=False) if normalize else nn.Identity()
        )
        self.dropout = Dropout(0.0)
        entity, shared, relation = partition(width, parts)
        self.entity_gate = Gate(own=entity, shared=shared, kind=gate)
        self.relation_gate = Gate(own=relation, shared=shared, kind=gate)
        self.entities = DotTable(width=self.entity_gate.width, labels=types, key_width=key_width)
        sizes = {"width": self.relation_gate.width, "relations": relations}
        self.relations = (
            StartLinks(**sizes, key_width=key_width)
            if links == "starts"
            else SpanLinks(**sizes, pair_width=pair_width)
        )

    @torch.no_grad()
    def inherit(self, earlier: TableFiller) -> dict[str, Tensor]:
        """Take over the weights of a head that had only the first of these labels.

        Returns a mask for each parameter, true where it was taken over.
        """
        inherited = {}
        for (name, own), old in zip(self.named_parameters(), earlier.parameters(), strict=True):
            inherited[name] = mask = torch.zeros_like(own, dtype=torch.bool)
            # The rows of a DotTable hold the queries of all labels, and then their keys.
            halves = 2 if name.startswith(("entities.project", "relations.table.project")) else 1
            for half in mask.chunk(halves):
                half[: len(old) // halves] = True
            own[mask] = old.flatten()
        return inherited

    def forward(
        self,
        vectors: Tensor,
        mask: Tensor,
        *,
        min_logit: float,
        max_entities: int,
        given: Tensor | None = None,
    ) -> Tables:
        """Fill both tables.

        vectors: (passages, tokens, width).
        mask: (passages, tokens), true at real tokens.
        min_logit, max_entities: Which predicted spans of each passage become candidates.
        given: (spans, 3), spans that are candidates whatever their score.
        """
        vectors = self.dropout(self.normalize(vectors))
        is_span = (mask[:, :, None] & mask[:, None, :]).triu()
        entity_logits = self.entities(self.entity_gate(vectors))
        entity_logits = entity_logits.masked_fill(~is_span[..., None], -torch.inf)
        is_dense = self.dense_loss and self.training
        if is_dense:
            chosen = mask.diag_embed()
        else:
            chosen = _likeliest(entity_logits, min_logit, max_entities)
            if given is not None:
                chosen[given.unbind(dim=1)] = True
        spans = chosen.nonzero()
        pairs = (spans[:, None, 0] == spans[None, :, 0]).nonzero()
        relation_logits = self.relations(self.relation_gate(vectors), spans, pairs)
        return Tables(entity_logits, spans, pairs, relation_logits, is_dense)


def _likeliest(entity_logits: Tensor, min_logit: float, count: int) -> Tensor:
    """(passages, tokens, tokens): true at each passage's best spans."""
    best = entity_logits.detach().amax(dim=-1).flatten(start_dim=1)
    top = best.topk(min(count, best.shape[1]))
    chosen = torch.zeros_like(best, dtype=torch.bool)
    return chosen.scatter(1, top.indices, top.values > min_logit).view(entity_logits.shape[:3])
