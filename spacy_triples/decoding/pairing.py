"""Between the triples of one relation and its tags, which do not say what goes with what."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product
from typing import Literal

from ..batching import Ints
from .bio import Tagged, encode_spans

# No `type` statement: spaCy's config validation reads the choices from it.
Pairing = Literal["all", "nearest", "order"]


# A first and a last token; and triples of those, with their scores.
type _Cell = tuple[int, int]
type _Triples = Iterable[tuple[_Cell, str, _Cell, float]]


def with_roles(triples: _Triples, symmetric: Collection[str]) -> Iterator[tuple[_Cell, str, _Cell]]:
    """The triples as tags must have them: in a symmetric relation, the earlier is the subject."""
    for subject, relation, object_, _ in triples:
        is_reversed = relation in symmetric and object_ < subject
        yield (object_, relation, subject) if is_reversed else (subject, relation, object_)


def role_tags(
    triples: _Triples, length: int, symmetric: Collection[str]
) -> tuple[dict[str, Ints], int]:
    """The tags of each relation in a passage, and how many spans they could not hold.

    Subjects get the label 0 and objects 1.
    """
    spans: dict[str, list[Tagged]] = defaultdict(list)
    for subject, relation, object_ in with_roles(triples, symmetric):
        spans[relation] += (Tagged(*subject, 0), Tagged(*object_, 1))
    encoded = {relation: encode_spans(own, length) for relation, own in spans.items()}
    return {r: tags for r, (tags, _) in encoded.items()}, sum(n for _, n in encoded.values())


def pair_up(spans: Sequence[Tagged], rule: Pairing) -> list[tuple[Tagged, Tagged]]:
    """Pairs from spans that are in text order. A lone subject or object goes with all others.

    rule: "all" takes every pair. "nearest" gives each span its nearest partner. "order" pairs
        the first with the first and so on if there are as many of each, and else acts as "nearest".
    """
    subjects, objects = ([span for span in spans if span.label == role] for role in range(2))
    if rule == "all" or not (subjects and objects):
        return list(product(subjects, objects))
    if rule == "order" and len(subjects) == len(objects):
        return list(zip(subjects, objects, strict=True))
    by_subject = (min(product([subject], objects), key=gap) for subject in subjects)
    by_object = (min(product(subjects, [object_]), key=gap) for object_ in objects)
    return sorted({*by_subject, *by_object})


def gap(pair: tuple[Tagged, Tagged]) -> int:
    """From the end of the earlier span to the start of the later."""
    return max(span.first for span in pair) - min(span.last for span in pair)
