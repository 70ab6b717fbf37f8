"""The heads of the temporal methods."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .dropout import Dropout
from .taggers import SpanTagger

_GAP_SIZES = 16


def pool(vectors: Tensor, mask: Tensor, *, first: bool = False) -> Tensor:
    """(passages, tokens, width) to (passages, width): the mean, or the first token's."""
    pooled = vectors[:, 0] if first else (vectors * mask[..., None]).sum(dim=1)
    return functional.layer_norm(pooled, pooled.shape[-1:])


class SentenceClassifier(nn.Module):
    """One class per passage."""

    def __init__(self, *, width: int, classes: int, first: bool) -> None:
        super().__init__()
        self.first = first
        self.dropout = Dropout(0.0)
        self.output = nn.Linear(width, classes)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        """(passages, tokens, width) and (passages, tokens), to logits (passages, classes)."""
        return self.output(self.dropout(pool(vectors, mask, first=self.first)))


class TemporalLinker(nn.Module):
    """Tags events and times, and classifies pairs of them from their end tokens."""

    def __init__(self, *, width: int, types: int, classes: int, hidden: int) -> None:
        super().__init__()
        self.tagger = SpanTagger(width=width, labels=types, hidden=hidden, layers=0, crf=False)
        self.dropout = self.tagger.dropout
        self.earlier, self.later = (nn.Linear(width, 2 * hidden) for _ in range(2))
        self.product = nn.Linear(hidden, hidden, bias=False)
        self.gaps = nn.Parameter(torch.zeros(_GAP_SIZES, hidden))
        self.output = nn.Linear(hidden, classes + 1)

    def forward(self, ends: Tensor, gaps: Tensor) -> tuple[Tensor, Tensor]:
        """ends: (pairs, 4, width), the first and last token of the earlier span, then of the later.
        gaps: (pairs,), in tokens.
        RETURNS: Logits of the classes, (pairs, classes), and of being linked at all, (pairs,).
        """
        spans = ends.unflatten(1, (2, 2)).sum(dim=2)
        spans = self.dropout(functional.layer_norm(spans, spans.shape[-1:]))
        first, first_factor = self.earlier(spans[:, 0]).chunk(2, dim=-1)
        second, second_factor = self.later(spans[:, 1]).chunk(2, dim=-1)
        sizes = (2 * gaps.clamp(min=1).float().log2()).long().clamp(max=_GAP_SIZES - 1)
        hidden = first + second + self.product(first_factor * second_factor) + self.gaps[sizes]
        logits = self.output(self.dropout(functional.gelu(hidden)))
        return logits[:, :-1], logits[:, -1]


class AuxiliaryHeads(nn.Module):
    """A linear layer for each auxiliary task."""

    def __init__(self, *, width: int, classes: int, types: int) -> None:
        super().__init__()
        self.ner = SpanTagger(width=width, labels=types, hidden=1, layers=0, crf=False)
        self.dropout = self.ner.dropout
        self.similarity = nn.Linear(width, 1)
        self.entailment = nn.Linear(width, max(classes, 1))

    def loss(self, task: str, vectors: Tensor, mask: Tensor, targets: Tensor) -> Tensor:
        """Summed over the passages. targets: Scores from 0 to 1, classes, or rows of tags."""
        if task == "ner":
            return (
                self.ner.chain.loss(self.ner(vectors, mask), targets, mask) / mask.shape[1] ** 0.5
            )
        pooled = self.dropout(pool(vectors, mask))
        if task == "entailment":
            return functional.cross_entropy(self.entailment(pooled), targets, reduction="sum")
        logits = self.similarity(pooled)[:, 0]
        return functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")
