"""Gold annotations in terms of the tokens and passages that a model sees."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from spacy.tokens import Span
from spacy.training import Example

from ..errors import Report, TriplesError
from .passages import Passage
from .storage import ENTITIES, get_entities, get_triples, has_triples_set

# The first and last token of an entity, counted in its passage.
type Cell = tuple[int, int]

CUT_OFF = "triples whose arguments share no passage, so cannot be learnt"
INSIDE_TOKEN = "entities that start or end inside a token, learnt as whole tokens"


@dataclass(slots=True)
class PassageGold:
    """What one passage should give. A kind that was not annotated must cost no loss."""

    has_entities: bool
    has_triples: bool
    entities: list[tuple[Cell, str]] = field(default_factory=list)
    triples: list[tuple[Cell, str, Cell]] = field(default_factory=list)


def align_gold(example: Example, passages: Sequence[Passage], report: Report) -> list[PassageGold]:
    """Place the reference's entities and triples, by their characters, in each passage."""
    doc, reference = example.predicted, example.reference
    if doc.text != reference.text:
        raise TriplesError(
            f"an Example's two Docs differ in their text ({reference.text[:40]!r}); "
            f"read the data with spacy_triples.Corpus.v1"
        )
    has_triples = has_triples_set(reference)
    has_entities = has_triples or ENTITIES in reference.spans or bool(reference.ents)
    golds = [PassageGold(has_entities, has_triples) for _ in passages]
    firsts = [passage.tokens[0] for passage in passages]
    lasts = [passage.tokens[-1] for passage in passages]
    cells: dict[tuple[int, int], dict[int, Cell]] = defaultdict(dict)
    for entity in get_entities(reference):
        span = doc.char_span(*_place(entity), alignment_mode="expand")
        if span is None:
            continue
        if _place(span) != _place(entity):
            report.note(INSIDE_TOKEN)
        for index in range(bisect_left(lasts, span.end - 1), bisect_right(firsts, span.start)):
            first, end = passages[index].tokens.searchsorted([span.start, span.end]).tolist()
            if first < end:
                cells[_place(entity)][index] = (first, end - 1)
                golds[index].entities.append(((first, end - 1), entity.label_))
    for subject, relation, object_ in get_triples(reference):
        subjects, objects = cells[_place(subject)], cells[_place(object_)]
        shared = subjects.keys() & objects.keys()
        if not shared:
            report.note(CUT_OFF)
        for index in shared:
            golds[index].triples.append((subjects[index], relation, objects[index]))
    return golds


def _place(span: Span) -> tuple[int, int]:
    return span.start_char, span.end_char
