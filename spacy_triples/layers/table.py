"""EPRE: partition each token's vector, gate the parts, and fill an entity and a relation table."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

_TOKEN_KINDS = 64
_DISTANCE_BOUNDS = (1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 32, 48, 64)


class Tables(NamedTuple):
    """The logits of a batch of passages.

    entity_logits: (passages, tokens, tokens, types). Cell [p, i, j] is the span from token i to
        token j inclusive; it is -inf where there is no such span.
    spans: (candidates, 3), the passage, first token and last token of each candidate entity.
    pairs: (pairs, 2), rows of `spans`: every subject and object within one passage.
    relation_logits: (pairs, relations).
    """

    entity_logits: Tensor
    spans: Tensor
    pairs: Tensor
    relation_logits: Tensor


class Gate(nn.Module):
    """Weighs one task's part of a vector against the shared part."""

    def __init__(self, *, width: int) -> None:
        super().__init__()
        self.weigh = nn.Linear(2 * width, width)

    def forward(self, task: Tensor, shared: Tensor) -> Tensor:
        """(..., width) twice, to (..., 2 * width)."""
        gate = self.weigh(torch.cat([task, shared], dim=-1)).sigmoid()
        return torch.cat([gate * task, (1 - gate) * shared], dim=-1)


class EntityTable(nn.Module):
    """Scores every span for every type, as a query at its start times a key at its end."""

    def __init__(self, *, width: int, types: int, key_width: int) -> None:
        super().__init__()
        self.shape = (2, types, key_width)
        self.project = nn.Linear(width, 2 * types * key_width)
        self.bias = nn.Parameter(torch.full((types,), -5.0))

    def forward(self, features: Tensor, mask: Tensor) -> Tensor:
        """(passages, tokens, width) and its mask, to (passages, tokens, tokens, types)."""
        projected = self.project(features).unflatten(-1, self.shape)
        query, key = _rotate(projected).unbind(dim=2)
        logits = torch.einsum("pitk,pjtk->pijt", query, key) * query.shape[-1] ** -0.5 + self.bias
        is_span = (mask[:, :, None] & mask[:, None, :]).triu()
        return logits.masked_fill(~is_span[..., None], -torch.inf)


def _rotate(vectors: Tensor) -> Tensor:
    """Rotary positions along dimension 1 of (passages, tokens, 2, types, key width)."""
    tokens, half = vectors.shape[1], vectors.shape[-1] // 2
    rates = 10000.0 ** (-torch.arange(half, device=vectors.device) / half)
    angles = torch.arange(tokens, device=vectors.device)[:, None, None, None] * rates
    cos, sin = angles.cos(), angles.sin()
    left, right = vectors.chunk(2, dim=-1)
    return torch.cat([left * cos - right * sin, left * sin + right * cos], dim=-1)


class Between(nn.Module):
    """Counts learnt kinds of token in a stretch, such as other names, commas or verbs."""

    def __init__(self, *, width: int, pair_width: int) -> None:
        super().__init__()
        self.detect = nn.Linear(width, _TOKEN_KINDS)
        self.project = nn.Linear(_TOKEN_KINDS, pair_width, bias=False)
        nn.init.constant_(self.detect.bias, -2.0)

    def forward(self, features: Tensor, passage: Tensor, start: Tensor, end: Tensor) -> Tensor:
        """(passages, tokens, width) and three of (pairs,), to (pairs, pair width)."""
        running = functional.pad(self.detect(features).sigmoid().cumsum(dim=1), (0, 0, 1, 0))
        return self.project((running[passage, end] - running[passage, start]).log1p())


class RelationTable(nn.Module):
    """Scores pairs of spans, from both ends of each and what lies between them."""

    def __init__(self, *, width: int, relations: int, pair_width: int) -> None:
        super().__init__()
        self.project = nn.Linear(2 * width, 2 * pair_width)
        self.distance = nn.Embedding(2 * len(_DISTANCE_BOUNDS) + 1, pair_width)
        self.between = Between(width=width, pair_width=pair_width)
        self.relations = relations
        # torch objects to a layer without outputs, which data without relations would need.
        self.output = nn.Linear(2 * pair_width, max(relations, 1))
        nn.init.normal_(self.distance.weight, std=0.1)
        nn.init.constant_(self.output.bias, -4.0)

    def forward(self, features: Tensor, spans: Tensor, pairs: Tensor) -> Tensor:
        """(passages, tokens, width), with spans and pairs as in Tables, to (pairs, relations)."""
        passage, first, last = spans.unbind(dim=1)
        ends = torch.cat([features[passage, first], features[passage, last]], dim=-1)
        as_subject, as_object = self.project(ends).chunk(2, dim=-1)
        subject, object_ = pairs.unbind(dim=1)
        query, key = as_subject[subject], as_object[object_]
        # From the end of the earlier span to the start of the later; 0 where they overlap.
        ahead = (first[object_] - last[subject]).clamp(min=0)
        behind = (first[subject] - last[object_]).clamp(min=0)
        bounds = spans.new_tensor(_DISTANCE_BOUNDS)
        bucket = torch.bucketize(ahead + behind, bounds, right=True) * (ahead - behind).sign()
        start = torch.minimum(last[subject], last[object_]) + 1
        between = self.between(
            features, passage[subject], start, start + (ahead + behind - 1).relu()
        )
        mixed = functional.gelu(query + key + self.distance(bucket + len(bounds)) + between)
        return self.output(torch.cat([query * key, mixed], dim=-1))[:, : self.relations]


class TableFiller(nn.Module):
    """The whole head. Only the relation cells of candidate entities are computed."""

    def __init__(
        self, *, width: int, types: int, relations: int, key_width: int, pair_width: int
    ) -> None:
        super().__init__()
        self.part = part = width // 3
        self.dropout = nn.Dropout(0.0)
        self.entity_gate = Gate(width=part)
        self.relation_gate = Gate(width=part)
        self.entities = EntityTable(width=2 * part, types=types, key_width=key_width)
        self.relations = RelationTable(width=2 * part, relations=relations, pair_width=pair_width)

    @torch.no_grad()
    def inherit(self, earlier: TableFiller) -> dict[str, Tensor]:
        """Take over the weights of a head that had only the first of these labels.

        Returns a mask for each parameter, true where it was taken over.
        """
        inherited = {}
        for (name, own), old in zip(self.named_parameters(), earlier.parameters(), strict=True):
            inherited[name] = mask = torch.zeros_like(own, dtype=torch.bool)
            # The rows of the entity table hold the queries of all types, and then their keys.
            halves = 2 if name.startswith("entities.project") else 1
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
        entity, shared, relation = self.dropout(vectors).split(self.part, dim=-1)[:3]
        entity_logits = self.entities(self.entity_gate(entity, shared), mask)
        best = entity_logits.detach().amax(dim=-1).flatten(start_dim=1)
        top = best.topk(min(max_entities, best.shape[1]))
        chosen = torch.zeros_like(best, dtype=torch.bool)
        chosen = chosen.scatter(1, top.indices, top.values > min_logit)
        chosen = chosen.view(entity_logits.shape[:3])
        if given is not None:
            chosen[given.unbind(dim=1)] = True
        spans = chosen.nonzero()
        pairs = (spans[:, None, 0] == spans[None, :, 0]).nonzero()
        relation_logits = self.relations(self.relation_gate(relation, shared), spans, pairs)
        return Tables(entity_logits, spans, pairs, relation_logits)
