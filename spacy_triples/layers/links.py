"""Relation tables: they score pairs of candidate entities."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from .cells import DotTable

_TOKEN_KINDS = 64
_DISTANCE_BOUNDS = (1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 32, 48, 64)


class StartLinks(nn.Module):
    """The paper's: two entities are related if the cell of their first tokens says so."""

    def __init__(self, *, width: int, relations: int, key_width: int) -> None:
        super().__init__()
        self.relations = relations
        self.table = DotTable(width=width, labels=max(relations, 1), key_width=key_width)

    def forward(self, features: Tensor, spans: Tensor, pairs: Tensor) -> Tensor:
        """(passages, tokens, width), with spans and pairs as in Tables, to (pairs, relations)."""
        subjects, objects = spans[pairs].unbind(dim=1)
        return self.table(features)[subjects[:, 0], subjects[:, 1], objects[:, 1], : self.relations]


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


class SpanLinks(nn.Module):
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
        # About one pair in twelve is related, and the labels share that chance.
        nn.init.constant_(self.output.bias, -2.5 - math.log(max(relations, 1)))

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
