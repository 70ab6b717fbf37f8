"""Scores of temporal relations between pairs that were given."""

from collections.abc import Iterator, Sequence
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from ..annotation.storage import ENTITIES, get_entities, get_span_group, get_triples
from ..annotation.temporal import canonical, inverse_name
from .classes import Answer, score_classes
from .matching import place

_NO_ANSWER = "no answer"


def score_given_pairs(examples: Sequence[Example], source: str) -> dict[str, Any]:
    """Each gold triple counts once, with its answer turned to the same direction."""
    scores = score_classes(answer for e in examples for answer in _answers(e, source))
    entities = PRFScore()
    for example in examples:
        # Not the arguments of its triples, which were given.
        sides = get_span_group(example.predicted, ENTITIES), get_entities(example.reference)
        entities.score_set(*({(*place(span), span.label_) for span in side} for side in sides))
    return scores | {"entities_f": entities.fscore}


def _answers(example: Example, source: str) -> Iterator[Answer]:
    doc, found = example.predicted, dict[Any, str]()
    for triple in get_triples(doc):
        if triple.source == source:
            pair = place(triple.subject), place(triple.object)
            found |= {pair: triple.relation, pair[::-1]: inverse_name(triple.relation)}
    for subject, label, object_ in get_triples(example.reference):
        relation, is_swapped = canonical(label)
        first, second = (
            place(doc.char_span(*place(span), alignment_mode="expand") or span)
            for span in (subject, object_)
        )
        yield Answer(
            inverse_name(relation) if is_swapped else relation,
            found.get((first, second), _NO_ANSWER),
            kind=" and ".join(sorted((subject.label_, object_.label_))),
        )
