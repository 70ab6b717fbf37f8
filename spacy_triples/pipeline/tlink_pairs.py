"""The `tlink_pairs` component: events, times, and the temporal relations between them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from torch import Tensor
from torch.nn import functional

from ..annotation.gold import PassageGold, find_cells
from ..annotation.passages import Passage, split_passages
from ..annotation.storage import add_entities, get_span_group, get_triples, replace_triples
from ..annotation.temporal import SYMMETRIC, VAGUE, canonical
from ..annotation.timeline import Timeline
from ..annotation.triple import Triple
from ..decoding.bio import Tagged, encode_spans
from ..decoding.temporal import Choice, Pair, near_pairs, surest_first
from ..errors import TriplesError
from ..layers.temporal import TemporalLinker
from ..models.head import Rows
from ..scoring.assessment import Assessment
from ..scoring.classes import assess_classes
from ..scoring.temporal import score_given_pairs
from ..training.batcher import Document
from ._extractor import check_threshold
from ._head import Passages
from ._tagging import in_docs, tag_loss, tag_passages
from ._trainable import PassagePipe

# The span group in which a user gives pairs: the first span with the second, and so on.
PAIRS = "pairs"
_PAIRS_PER_ROW = 64
# There are far more tokens and unlinked pairs than links, and they are easier to learn.
_TAG_WEIGHT, _LINK_WEIGHT = 0.3, 0.1


class Findings(NamedTuple):
    """A Doc's events and times, and what their pairs might be."""

    entities: list[Tagged]
    choices: list[Choice]


class TlinkPairs(PassagePipe):
    """Finds temporal triples, or classifies given pairs. docs/temporal.md has the settings."""

    def __init__(self, *arguments: Any, threshold: float, link_threshold: float) -> None:
        super().__init__(*arguments, scorer=None)
        check_threshold(threshold)
        check_threshold(link_threshold or None)
        self.threshold = threshold
        self.link_threshold = link_threshold

    @property
    def classes(self) -> list[tuple[str, bool]]:
        """Each relation, and whether its subject is the later in the text."""
        return sorted({_class(label, later) for label in self.labels for later in (False, True)})

    def predict(self, docs: Iterable[Doc]) -> list[Findings]:
        """Read Docs without changing them."""
        docs = list(docs)
        passages = self._passages(docs)
        batches = self._predict(docs, passages, lambda own, rows: tag_passages(own.tagger, rows))
        found = [
            Findings(list(_without_commas(doc, spans)), [])
            for doc, spans in zip(docs, in_docs(len(docs), passages, batches), strict=True)
        ]
        rows = [
            (at, Passage(np.array(pairs).ravel()))
            for at, doc in enumerate(docs)
            for pairs in batched(self._pairs(doc, found[at].entities), _PAIRS_PER_ROW, strict=False)
        ]

        def classify(module: TemporalLinker, own: Rows) -> Iterable[tuple[Any, ...]]:
            places = np.concatenate([rows[at][1].tokens for at in own.members]).reshape(-1, 4)
            owners = [rows[at][0] for at in own.members for _ in rows[at][1].tokens[::4]]
            ends = own.vectors[own.mask].unflatten(0, (-1, 4))
            logits, linked = module(ends, own.ints(places[:, 2] - places[:, 1]))
            probs = logits.softmax(dim=1).tolist()
            return zip(owners, places.tolist(), probs, linked.sigmoid().tolist(), strict=True)

        for batch in self._predict(docs, rows, classify):
            for at, (a, b, c, d), probs, linked in batch:
                is_likely = linked >= self.link_threshold and max(probs) >= self.threshold
                if is_likely or PAIRS in docs[at].spans:
                    options = sorted(((p, index) for index, p in enumerate(probs)), reverse=True)
                    found[at].choices.append(Choice(((a, b), (c, d)), options))
        return found

    def set_annotations(self, docs: Iterable[Doc], found: Iterable[Findings]) -> None:
        """Write entities and triples, keeping those of other components."""
        types = self.entity_labels
        for doc, (entities, choices) in zip(docs, found, strict=True):
            spans = {e[:2]: Span(doc, e.first, e.last + 1, types[e.label]) for e in entities}
            add_entities(doc, spans.values())
            given = get_span_group(doc, PAIRS)
            spans |= {_cell(s): s for s in given if s.label or _cell(s) not in spans}
            triples = (
                Triple(spans[subject], relation, spans[object_], round(prob, 4), self.name)
                for (subject, object_), relation, prob in self._decide(choices, PAIRS in doc.spans)
            )
            replace_triples(doc, self.name, triples)

    def _pairs(self, doc: Doc, entities: Sequence[Tagged]) -> Iterable[Pair]:
        """The given ones, or else those that are near and share a passage, as in training."""
        if PAIRS in doc.spans:
            return _given_pairs(doc)
        cells = [entity[:2] for entity in entities]
        spans = (doc[first : last + 1] for first, last in cells)
        held = dict(zip(cells, find_cells(spans, split_passages(doc, self.reading)), strict=True))
        return ((a, b) for a, b in near_pairs(cells) if not held[a].keys().isdisjoint(held[b]))

    def _decide(self, choices: list[Choice], are_given: bool) -> Iterator[tuple[Pair, str, float]]:
        """A given pair gets its likeliest relation that contradicts no surer one."""
        timeline, classes = Timeline(), self.classes
        for (earlier, later), options in surest_first(choices):
            for prob, index in options if are_given else options[:1]:
                relation, is_reversed = classes[index]
                pair = (later, earlier) if is_reversed else (earlier, later)
                if (are_given or relation != VAGUE) and timeline.add(pair[0], relation, pair[1]):
                    yield pair, relation, prob
                    break

    def pose(self, nlp: Language, docs: Iterable[Doc]) -> Iterator[Example]:
        """An Example for each Doc, with the pairs of its triples given."""
        for doc in docs:
            example = Document(nlp, doc)
            own: Any = example.predicted
            own.spans[PAIRS] = [
                own.char_span(span.start_char, span.end_char, alignment_mode="expand")
                for triple in get_triples(doc)
                for span in triple.spans[:2]
            ]
            yield example

    def assess(self, examples: Iterable[Example]) -> Assessment:
        """Scores of the gold pairs, and of the events and times."""
        return assess_classes(score_given_pairs(list(examples), self.name))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """For `spacy train` and `spacy evaluate`."""
        scores = self.assess(examples).scores
        return {
            "tlink_pairs_accuracy": scores["accuracy"],
            "tlink_entities_f": scores["entities_f"],
        }

    def _sizes(self) -> dict[str, int]:
        return {"types": len(self.entity_labels), "classes": len(self.classes)}

    def _learn(self, docs: list[Doc], passages: Passages, golds: list[PassageGold]) -> float:
        known = [at for at, gold in enumerate(golds) if gold.has_entities]
        types, tags, lessons = self.entity_labels, [], []
        for at in known:
            spans = [Tagged(*cell, types.index(label)) for cell, label in golds[at].entities]
            tags.append(encode_spans(spans, len(passages[at][1].tokens))[0])
            lessons.append(self._lessons(golds[at]))

        def loss(module: TemporalLinker, rows: Rows) -> Tensor:
            listed = [(row, *own) for row, at in enumerate(rows.members) for own in lessons[at]]
            pairs = rows.ints(listed).view(-1, 6)
            ends = rows.vectors[pairs[:, :1], pairs[:, 1:5]]
            logits, linked = module(ends, pairs[:, 3] - pairs[:, 2])
            is_linked = (pairs[:, 5] >= 0).float()
            emissions = module.tagger(rows.vectors, rows.mask)
            return (
                functional.cross_entropy(logits, pairs[:, 5], ignore_index=-1, reduction="sum")
                + _LINK_WEIGHT
                * functional.binary_cross_entropy_with_logits(linked, is_linked, reduction="sum")
                + _TAG_WEIGHT * tag_loss(module.tagger.chain, emissions, rows, tags)
            )

        return self._minimize(docs, [passages[at] for at in known], loss)

    def _lessons(self, gold: PassageGold) -> list[tuple[int, ...]]:
        """The ends of each pair, and its class, or -1 if it is not linked."""
        cells = sorted({cell for cell, _ in gold.entities}) if gold.has_triples else []
        lessons, classes = dict.fromkeys(near_pairs(cells), -1), self.classes
        for subject, label, object_, _ in gold.triples:
            pair = min(subject, object_), max(subject, object_)
            lessons[pair] = classes.index(_class(label, object_ < subject))
        return [(*earlier, *later, class_) for (earlier, later), class_ in lessons.items()]


def _class(label: str, is_subject_later: bool) -> tuple[str, bool]:
    relation, is_swapped = canonical(label)
    return relation, relation not in SYMMETRIC and is_swapped != is_subject_later


def _without_commas(doc: Doc, spans: Iterable[Tagged]) -> Iterator[Tagged]:
    """Dates such as "Monday, May 3" teach the tagger to take in the comma after any day."""
    for span in spans:
        kept = [token.i for token in doc[span.first : span.last + 1] if token.text not in ",，"]
        if kept:
            yield span._replace(first=kept[0], last=kept[-1])


def _cell(span: Span) -> tuple[int, int]:
    return span.start, span.end - 1


def _given_pairs(doc: Doc) -> list[Pair]:
    spans = get_span_group(doc, PAIRS)
    if len(spans) % 2 or not all(map(len, spans)):
        raise TriplesError(f"doc.spans[{PAIRS!r}] must hold two spans for each pair, none empty")
    pairs = batched(map(_cell, spans), 2, strict=True)
    return sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})
