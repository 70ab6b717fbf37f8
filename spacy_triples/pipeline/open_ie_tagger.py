"""The `open_ie_tagger` component: predicates, and then the arguments of each, by tagging."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from statistics import geometric_mean
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from torch import Tensor

from ..annotation.gold import Cell, find_cells
from ..annotation.passages import Passage, split_passages
from ..annotation.storage import get_triples, has_triples_set, replace_triples
from ..annotation.triple import Triple
from ..batching import Ints, pad
from ..decoding.bio import Tagged, encode_spans
from ..decoding.pairing import gap
from ..errors import Report, TriplesError
from ..layers.taggers import OpenTagger
from ..models.head import Rows
from ..scoring.assessment import Assessment
from ..scoring.carb import assess_open_triples
from ._extractor import check_threshold
from ._head import HeadPipe
from ._tagging import read_spans, tag_passages
from ._untrained import JudgedPipe

# A subject, a predicate and an object as extents in a Doc, and their score.
type Found = tuple[Cell, Cell, Cell, float]

_HELPERS = frozenset((
    "am", "is", "are", "was", "were", "be", "been", "being", "has", "have", "had", "do", "does",
    "did", "will", "would", "can", "could", "may", "might", "must", "shall", "should", "wo", "ca",
    "not", "n't", "n’t", "never", "also",
))  # fmt: skip
# Objects this near to each other become one.
_MAX_GAP = 3


class OpenIeTagger(JudgedPipe, HeadPipe):
    """docs/open.md describes it."""

    def __init__(self, *arguments: Any, threshold: float) -> None:
        HeadPipe.__init__(self, *arguments)
        check_threshold(threshold or None)
        self.threshold = threshold

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Count what cannot be learnt, and create the weights."""
        report = Report()
        if not sum(len(own) for e in get_examples() for _, own in self._lessons(e, report)):
            raise TriplesError(
                "the training data has no triple whose relation stands in its sentence; give each "
                'a "predicate", or train epre for fixed relations'
            )
        self._warn(report)
        self._build()

    def predict(self, docs: Iterable[Doc]) -> list[list[Found]]:
        """Extract from Docs without changing them."""
        docs = list(docs)
        passages = self._passages(docs)

        def tag(module: OpenTagger, rows: Rows) -> list[tuple[int, Tagged, list[Tagged]]]:
            tagged = enumerate(tag_passages(module.predicates, rows))
            asked = [(row, span) for row, (_, spans) in tagged for span in spans]
            if not asked:
                return []
            predicates = rows.ints([(row, *span[:2]) for row, span in asked])
            emissions = module(rows.vectors, rows.mask, predicates)
            own = rows._replace(mask=rows.mask[predicates[:, 0]])
            arguments = read_spans(module.arguments.chain, emissions, own)
            return [(rows.members[r], p, a) for (r, p), a in zip(asked, arguments, strict=True)]

        found: list[list[Found]] = [[] for _ in docs]
        for batch in self._predict(docs, passages, tag):
            for index, predicate, arguments in batch:
                at, passage = passages[index]
                found[at] += _assemble(passage, predicate, arguments)
        return found

    def set_annotations(self, docs: Iterable[Doc], found: Iterable[list[Found]]) -> None:
        """Write triples, keeping those of other components."""
        for doc, own in zip(docs, found, strict=True):
            triples = {}
            for *extents, score in sorted(own, key=lambda item: item[-1]):
                subject, verb, object_ = (doc[start:end] for start, end in extents)
                predicate = _grow(verb, subject, object_)
                stated = " ".join(predicate.text.split()), object_, round(score, 4), self.name
                # Overlapping windows find a predicate twice.
                triples[predicate.end] = Triple(subject, *stated, predicate)
            replace_triples(
                doc, self.name, (t for t in triples.values() if t.score >= self.threshold)
            )

    def assess(self, examples: Iterable[Example]) -> Assessment:
        """CaRB's scores."""
        return assess_open_triples(examples)

    def _update(self, docs: list[Doc], examples: list[Example]) -> float:
        lessons = [
            (at, *own) for at, e in enumerate(examples) for own in self._lessons(e, Report())
        ]

        def loss(module: OpenTagger, rows: Rows) -> Tensor:
            verbs, asked, tags = list[Ints](), list[tuple[int, ...]](), list[Ints]()
            for row, (_, _, own) in enumerate(lessons[at] for at in rows.members):
                length = rows.mask.shape[1]
                verbs.append(encode_spans((Tagged(*cell, 0) for cell in own), length)[0])
                asked += [(row, *cell) for cell in own]
                tags += [encode_spans(spans, length)[0] for spans in own.values()]
            emissions = module.predicates(rows.vectors, rows.mask)
            total = module.predicates.chain.loss(emissions, rows.ints(pad(verbs)[0]), rows.mask)
            if asked:
                predicates = rows.ints(asked)
                emissions = module(rows.vectors, rows.mask, predicates)
                targets, mask = rows.ints(np.array(tags)), rows.mask[predicates[:, 0]]
                total = total + module.arguments.chain.loss(emissions, targets, mask)
            return total

        return self._minimize(docs, [(at, passage) for at, passage, _ in lessons], loss)

    def _lessons(
        self, example: Example, report: Report
    ) -> list[tuple[Passage, dict[Cell, list[Tagged]]]]:
        """Each passage, with the arguments of each of its predicates."""
        doc = example.predicted
        passages = split_passages(doc, self.reading) if has_triples_set(example.reference) else []
        lessons: list[dict[Cell, list[Tagged]]] = [defaultdict(list) for _ in passages]
        for triple in get_triples(example.reference):
            places = [(span.start_char, span.end_char) for span in triple.spans]
            if triple.predicate is None:
                nearest = min(start for start, _ in places)
                start = doc.text.find(triple.relation, nearest)
                places.append((start, start + len(triple.relation)) if start >= 0 else (0, 0))
            spans = [doc.char_span(*place, alignment_mode="expand") for place in places]
            cells = find_cells(filter(None, spans), passages) if all(spans) else [{}]
            shared = set(cells[0]).intersection(*cells)
            report.note(
                "triples with no predicate in their sentence, so cannot be learnt", not shared
            )
            for at in shared:
                lessons[at][cells[2][at]] += (Tagged(*cells[role][at], role) for role in range(2))
        return list(zip(passages, lessons, strict=True))


def _assemble(passage: Passage, predicate: Tagged, arguments: list[Tagged]) -> Iterator[Found]:
    """The nearest subject, and the objects that follow the predicate, or else the nearest."""
    apart = [own for own in arguments if gap((own, predicate)) > 0]
    subjects, objects = ([own for own in apart if own.label == role] for role in range(2))
    if not (subjects and objects):
        return
    subject = min(subjects, key=lambda own: (own.first > predicate.last, gap((own, predicate))))
    first, *others = [own for own in objects if own.first > predicate.last] or objects[-1:]
    last = first
    for other in others:
        if gap((last, other)) > _MAX_GAP or last.last < subject.first < other.first:
            break
        last = other
    probs = (max(own.prob, 1e-9) for own in (subject, predicate, first))
    extents = (
        passage.extent(a.first, b.last)
        for a, b in ((subject,) * 2, (predicate,) * 2, (first, last))
    )
    yield (*extents, geometric_mean(probs))  # type: ignore[misc]


def _grow(verb: Span, subject: Span, object_: Span) -> Span:
    """Take in auxiliaries and negation before it, and a word or two up to the object."""
    doc, start, end = verb.doc, verb.start, verb.end
    while start not in (0, subject.end, object_.end) and doc[start - 1].lower_ in _HELPERS:
        start -= 1
    if 0 < object_.start - end <= 2 and all(token.is_alpha for token in doc[end : object_.start]):
        end = end if end <= subject.start < object_.start else object_.start
    return doc[start:end]
