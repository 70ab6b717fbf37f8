"""Entities that an earlier component found, as the candidates to link."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc, Span

from ..annotation.entity_types import synonyms
from ..annotation.gold import Cell, find_cells
from ..annotation.passages import Passage
from ..annotation.schema import UNTYPED
from ..annotation.storage import get_span_group
from ..decoding.table import Entity
from ..errors import TriplesError
from ..models.table_output import PassageOutput

DOC_ENTS = "ents"
MAX_PER_PASSAGE = 256
# An entity of an unknown label is linked if the model gives some type at least this probability.
_MIN_PROB = 0.1


@dataclass(frozen=True, slots=True)
class GivenEntities:
    """Where the entities are, and which of a model's types their labels stand for.

    source: "ents", or the key of a span group.
    label_map: From a label to a type, or to None to leave its entities out.
    """

    source: str
    label_map: Mapping[str, str | None]
    types: Sequence[str]

    def __post_init__(self) -> None:
        for type_ in self.label_map.values():
            if type_ is not None and type_ not in self.types:
                raise TriplesError(f"label_map names {type_!r}, but the types are {self.types}")

    def cells(self, doc: Doc, passages: Sequence[Passage]) -> list[dict[Cell, int | None]]:
        """For each passage, the type of each entity in it; None if the model must decide."""
        spans = self._spans(doc)
        types = {label: self._type_of(label) for label in {span.label_ for span in spans}}
        per_passage: list[dict[Cell, int | None]] = [{} for _ in passages]
        for span, cells in zip(spans, find_cells(spans, passages), strict=True):
            for index, cell in cells.items():
                per_passage[index].setdefault(cell, types[span.label_])
        if any(len(cells) > MAX_PER_PASSAGE for cells in per_passage):
            raise TriplesError(
                f"{self.source!r} has more than {MAX_PER_PASSAGE} spans in one sentence of "
                f"{doc.text[:40]!r}; filter them before linking"
            )
        return per_passage

    def retype(self, output: PassageOutput, types: Mapping[Cell, int | None]) -> PassageOutput:
        """The output with the given types in place of the model's own."""
        probs = output.type_probs.copy()
        for row, (first, last) in enumerate(output.cells.tolist()):
            if (type_ := types[first, last]) is not None:
                probs[row] = np.arange(len(self.types)) == type_
        return output._replace(type_probs=probs).select(probs.max(axis=1) >= _MIN_PROB)

    def spans_of(self, doc: Doc, entities: Iterable[Entity]) -> dict[Entity, Span]:
        """The given Span, with its own label, of each entity that was decoded."""
        by_place = {_without_spaces(span): span for span in reversed(self._spans(doc))}
        return {e: by_place.get((e.start, e.end)) or doc[e.start : e.end] for e in entities}

    def _spans(self, doc: Doc) -> list[Span]:
        if self.source == DOC_ENTS and doc.has_annotation("ENT_IOB"):
            spans = list(doc.ents)
        elif self.source in doc.spans or not doc.text.strip():
            spans = get_span_group(doc, self.source)
        else:
            raise TriplesError(
                f"entities_from is {self.source!r}, which the Doc lacks; put a component that "
                f"finds entities first, or set entities_from to null"
            )
        return [span for span in spans if self.label_map.get(span.label_, "") is not None]

    def _type_of(self, label: str) -> int | None:
        label = self.label_map.get(label) or label
        upper = [type_.upper() for type_ in self.types]
        if label in self.types:
            return self.types.index(label)
        fallback = (UNTYPED,) if list(self.types) == [UNTYPED] else ()
        known = (name for name in (*synonyms(label), *fallback) if name in upper)
        return next(map(upper.index, known), None)


def _without_spaces(span: Span) -> tuple[int, int]:
    tokens = [token.i for token in span if not token.is_space] or [span.start]
    return tokens[0], tokens[-1] + 1
