"""What the BIO taggers share."""

from collections.abc import Iterable, Iterator, Sequence

from torch import Tensor

from ..batching import Ints, pad
from ..decoding.bio import Tagged, decode_spans
from ..layers.taggers import SpanTagger, TagChain
from ..models.head import Rows
from ._head import Passages

OVERLAPPING = "spans that overlap another, which BIO tags cannot hold, so cannot be learnt"


# Indices of passages, each with its spans.
type TaggedBatch = Iterable[tuple[int, list[Tagged]]]


def read_spans(chain: TagChain, emissions: Tensor, rows: Rows) -> list[list[Tagged]]:
    """The spans of each row."""
    tensors = emissions, rows.mask.sum(dim=1), chain.transitions()
    return decode_spans(*(tensor.cpu().numpy() for tensor in tensors))


def tag_loss(chain: TagChain, emissions: Tensor, rows: Rows, tags: Sequence[Ints]) -> Tensor:
    """tags: For each passage of the input."""
    return chain.loss(emissions, rows.ints(pad([tags[at] for at in rows.members])[0]), rows.mask)


def tag_passages(tagger: SpanTagger, rows: Rows) -> TaggedBatch:
    """Tag each row once."""
    spans = read_spans(tagger.chain, tagger(rows.vectors, rows.mask), rows)
    return zip(rows.members, spans, strict=True)


def in_docs(count: int, passages: Passages, batches: Iterable[TaggedBatch]) -> list[list[Tagged]]:
    """The spans of so many Docs, counted in their tokens."""
    found: list[list[Tagged]] = [[] for _ in range(count)]
    for batch in batches:
        for index, spans in batch:
            at, passage = passages[index]
            for first, last, label, prob in spans:
                if passage.holds_whole(first, last):
                    start, end = passage.extent(first, last)
                    found[at].append(Tagged(start, end - 1, label, prob))
    return [sorted(_surest(spans)) for spans in found]


def _surest(spans: Iterable[Tagged]) -> Iterator[Tagged]:
    """Where overlapping windows disagree, the surer one counts."""
    taken: set[int] = set()
    for span in sorted(spans, key=lambda span: (-span.prob, span)):
        if taken.isdisjoint(tokens := range(span.first, span.last + 1)):
            taken.update(tokens)
            yield span
