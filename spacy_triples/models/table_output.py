"""From the tables of a batch to what the decoder needs for each passage."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from ..annotation.passages import Passage
from ..annotation.schema import UNTYPED
from ..batching import Ints
from ..decoding.table import Extraction, Floats, Rules
from ..layers.table import Tables


class PassageOutput(NamedTuple):
    """The candidates of one passage.

    cells: (candidates, 2), first and last token.
    type_probs: (candidates, types).
    relation_probs: (candidates, candidates, relations).
    """

    cells: Ints
    type_probs: Floats
    relation_probs: Floats

    def select(self, kept: np.ndarray) -> Self:
        """Only the candidates where `kept` is true."""
        return type(self)(
            self.cells[kept], self.type_probs[kept], self.relation_probs[kept][:, kept]
        )

    def with_specific_types(self, types: Sequence[str], threshold: float) -> Self:
        """Let a real type that passes the threshold win over the stand-in for none."""
        if UNTYPED not in types or len(types) == 1:
            return self
        probs = self.type_probs.copy()
        probs[:, types.index(UNTYPED)] = 0
        is_typed = probs.max(axis=1, keepdims=True) >= threshold
        return self._replace(type_probs=np.where(is_typed, probs, self.type_probs))

    def decode_into(self, found: Extraction, passage: Passage, rules: Rules) -> None:
        """Add the passage's entities and triples to those of its Doc."""
        whole = self
        if passage.cut_before or passage.cut_after:
            whole = self.select(passage.holds_whole(*self.cells.T))
        spans = passage.tokens[whole.cells] + np.array([0, 1])
        found.add_passage(spans, whole.type_probs, whole.relation_probs, rules)


def by_passage(tables: Tables) -> Iterator[tuple[int, PassageOutput]]:
    """The row and the output of each passage that has candidates."""
    type_probs = tables.entity_logits[tables.spans.unbind(dim=1)].sigmoid().cpu().numpy()
    relation_probs = tables.relation_logits.sigmoid().cpu().numpy()
    spans = tables.spans.cpu().numpy()
    span_start = pair_start = 0
    for row, count in enumerate(np.bincount(spans[:, 0]).tolist()):
        own = slice(span_start, span_start + count)
        pairs = relation_probs[pair_start : pair_start + count * count]
        span_start, pair_start = span_start + count, pair_start + count * count
        if count:
            square = pairs.reshape(count, count, pairs.shape[1])
            yield row, PassageOutput(spans[own, 1:], type_probs[own], square)
