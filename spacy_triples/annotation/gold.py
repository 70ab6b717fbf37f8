"""Gold annotations in terms of the tokens and passages that a model sees."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from spacy.tokens import Doc, Span
from spacy.training import Example

from ..errors import Report, TriplesError
from .passages import Passage
from .storage import ENTITIES, get_entities, get_triples, has_triples_set, is_annotated, set_triples
from .triple import Triple

# The first and last token of an entity, counted in its passage.
type Cell = tuple[int, int]

CUT_OFF = "triples whose arguments share no passage, so cannot be learnt"
INSIDE_TOKEN = "entities that start or end inside a token, learnt as whole tokens"


@dataclass(slots=True)
class PassageGold:
    """What one passage should give. A kind that was not annotated must cost no loss.

    triples: Subject, relation, object and score.
    """

    has_entities: bool
    has_triples: bool
    entities: list[tuple[Cell, str]] = field(default_factory=list)
    triples: list[tuple[Cell, str, Cell, float]] = field(default_factory=list)


def align_gold(example: Example, passages: Sequence[Passage], report: Report) -> list[PassageGold]:
    """Place the reference's entities and triples, by their characters, in each passage."""
    doc, reference = example.predicted, example.reference
    if doc.text != reference.text:
        raise TriplesError(
            f"an Example's two Docs differ in their text ({reference.text[:40]!r}); "
            f"read the data with spacy_triples.Corpus.v1"
        )
    has_entities, has_triples = is_annotated(reference), has_triples_set(reference)
    golds = [PassageGold(has_entities, has_triples) for _ in passages]
    entities, spans = [], []
    for entity in get_entities(reference):
        span = doc.char_span(*_place(entity), alignment_mode="expand")
        if span is not None:
            report.note(INSIDE_TOKEN, _place(span) != _place(entity))
            entities.append(entity)
            spans.append(span)
    cells: dict[tuple[int, int], dict[int, Cell]] = defaultdict(dict)
    for entity, found in zip(entities, find_cells(spans, passages), strict=True):
        cells[_place(entity)] = found
        report.note("entities that no passage holds whole, so cannot be learnt", not found)
        for index, cell in found.items():
            golds[index].entities.append((cell, entity.label_))
    for triple in get_triples(reference):
        subjects, objects = cells[_place(triple.subject)], cells[_place(triple.object)]
        shared = subjects.keys() & objects.keys()
        if not shared:
            report.note(CUT_OFF)
        for index in shared:
            golds[index].triples.append(
                (subjects[index], triple.relation, objects[index], triple.score)
            )
    return golds


def find_cells(spans: Iterable[Span], passages: Sequence[Passage]) -> list[dict[int, Cell]]:
    """For each span, its cell in each passage that holds it whole."""
    firsts = [passage.tokens[0] for passage in passages]
    lasts = [passage.tokens[-1] for passage in passages]
    return [
        {
            index: (first, end - 1)
            for index in range(bisect_left(lasts, span.end - 1), bisect_right(firsts, span.start))
            for first, end in [passages[index].tokens.searchsorted([span.start, span.end]).tolist()]
            if first < end
        }
        for span in spans
    ]


def passage_example(doc: Doc, passage: Passage, gold: PassageGold) -> Example:
    """A passage of a Doc as an Example of its own."""
    words = [doc[index].text for index in passage.tokens.tolist()]
    starts: list[bool | int | None] = [at == 0 for at in range(len(words))]
    predicted, reference = (Doc(doc.vocab, words=words, sent_starts=list(starts)) for _ in range(2))
    spans = [(cell, Span(reference, cell[0], cell[1] + 1, label)) for cell, label in gold.entities]
    reference.spans[ENTITIES] = [span for _, span in spans]
    if gold.has_triples:
        by_cell = dict(spans)
        triples = (Triple(by_cell[a], name, by_cell[b], p) for a, name, b, p in gold.triples)
        set_triples(reference, triples)
    return Example(predicted, reference)


def _place(span: Span) -> tuple[int, int]:
    return span.start_char, span.end_char
