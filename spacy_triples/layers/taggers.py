"""BiLSTM-CRF taggers. Tag 0 is outside; label n begins with tag 2n + 1 and goes on with 2n + 2."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchcrf import CRF

from .dropout import Dropout
from .recurrent import BiLstm

# Most tokens are outside, and a model that starts by knowing so wastes no steps on it.
_OUTSIDE_BIAS = 3.0
_MAX_DISTANCE = 8


class TagChain(nn.Module):
    """Scores sequences of tags: by a CRF, or else token by token."""

    def __init__(self, *, labels: int, crf: bool) -> None:
        super().__init__()
        self.tags = 2 * labels + 1
        self.crf = CRF(self.tags, batch_first=True) if crf else None

    def loss(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """The negative log-likelihood of (sequences, tokens) tags, summed."""
        if self.crf is None:
            return functional.cross_entropy(emissions[mask], tags[mask], reduction="sum")
        return -self.crf(emissions, tags, mask)

    def transitions(self) -> Tensor:
        """(tags + 1, tags + 1), from row to column. The last of each is the sequence's edge."""
        if self.crf is None:
            return torch.zeros(self.tags + 1, self.tags + 1)
        inner = torch.cat([self.crf.transitions, self.crf.end_transitions[:, None]], dim=1)
        return torch.cat([inner, functional.pad(self.crf.start_transitions, (0, 1))[None]]).detach()


class SpanTagger(nn.Module):
    """Tags each passage once."""

    def __init__(self, *, width: int, labels: int, hidden: int, layers: int, crf: bool) -> None:
        super().__init__()
        self.dropout = Dropout(0.0)
        self.lstm = BiLstm(width=width, hidden=hidden, layers=layers)
        self.chain = TagChain(labels=labels, crf=crf)
        self.emit = nn.Linear(self.lstm.width, self.chain.tags)
        nn.init.constant_(self.emit.bias[:1], _OUTSIDE_BIAS)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        """(passages, tokens, width) and (passages, tokens), to (passages, tokens, tags)."""
        vectors = self.dropout(functional.layer_norm(vectors, vectors.shape[-1:]))
        return self.emit(self.dropout(self.lstm(vectors, mask)))


class PairTagger(nn.Module):
    """Tags the subjects (label 0) and objects (label 1) of one relation, and types spans."""

    def __init__(
        self,
        *,
        width: int,
        types: int,
        relations: int,
        hidden: int,
        layers: int,
        crf: bool,
        own_weights: bool,
    ) -> None:
        super().__init__()
        self.relations = relations
        self.dropout = Dropout(0.0)
        self.lstm = BiLstm(width=width + relations, hidden=hidden, layers=layers)
        self.chain = TagChain(labels=2, crf=crf)
        self.emit = nn.Linear(self.lstm.width, self.chain.tags)
        nn.init.constant_(self.emit.bias[:1], _OUTSIDE_BIAS)
        shape = (relations, width + self.lstm.width, self.chain.tags)
        self.own = nn.Parameter(torch.zeros(shape)) if own_weights else None
        self.classify = nn.Linear(2 * width, types)

    def forward(self, vectors: Tensor, mask: Tensor, relations: Tensor) -> Tensor:
        """(sequences, tokens, width), its mask and (sequences,), to (sequences, tokens, tags)."""
        vectors = self.dropout(functional.layer_norm(vectors, vectors.shape[-1:]))
        marks = functional.one_hot(relations, self.relations)[:, None].expand(*mask.shape, -1)
        states = self.dropout(self.lstm(torch.cat([vectors, marks], dim=-1), mask))
        if self.own is None:
            return self.emit(states)
        return self.emit(states) + torch.cat([vectors, states], dim=-1) @ self.own[relations]

    def type_logits(self, vectors: Tensor, spans: Tensor) -> Tensor:
        """spans: (spans, 3), the row of `vectors`, first and last token. Gives (spans, types)."""
        ends = vectors[spans[:, :1], spans[:, 1:]]
        return self.classify(functional.layer_norm(ends, ends.shape[-1:]).flatten(start_dim=1))


class OpenTagger(nn.Module):
    """Tags predicates, and for each of them its subject (label 0) and objects (label 1)."""

    def __init__(self, *, width: int, hidden: int) -> None:
        super().__init__()
        self.predicates = SpanTagger(width=width, labels=1, hidden=hidden, layers=0, crf=False)
        self.dropout = self.predicates.dropout
        self.own, self.asking = (nn.Linear(width, 2 * hidden) for _ in range(2))
        self.places = nn.Embedding(2 * _MAX_DISTANCE + 1, 2 * hidden)
        nn.init.normal_(self.places.weight, std=0.3)
        self.arguments = SpanTagger(width=2 * hidden, labels=2, hidden=hidden, layers=1, crf=False)
        self.arguments.dropout = self.dropout

    def forward(self, vectors: Tensor, mask: Tensor, predicates: Tensor) -> Tensor:
        """predicates: (count, 3), the row of `vectors`, first and last token.
        RETURNS: (count, tokens, tags).
        """
        vectors = self.dropout(functional.layer_norm(vectors, vectors.shape[-1:]))
        rows, first, last = predicates.T
        places = torch.arange(mask.shape[1], device=mask.device)
        offsets = places - places.clamp(first[:, None], last[:, None])
        marks = self.places(offsets.clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE)
        asked = self.own(vectors)[rows] + self.asking(vectors[rows, last])[:, None] + marks
        return self.arguments(asked, mask[rows])
