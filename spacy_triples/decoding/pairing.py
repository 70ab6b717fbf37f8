"""Between the triples of one relation and its tags, which do not say what goes with what."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import product
from typing import Literal

from ..batching import Ints
from .bio import Tagged, encode_spans

# No `type` statement: spaCy's config validation reads the choices from it.
Pairing = Literal["all", "nearest", "order"]


def role_tags(
    triples: Iterable[tuple[tuple[int, int], str, tuple[int, int], float]],
    length: int,
    symmetric: Collection[str],
) -> tuple[dict[str, Ints], int]:
    """The tags of each relation in a passage, and how many spans they could not hold.

    Subjects get the label 0 and objects 1. In a symmetric relation, the earlier is the subject.
    """
    spans: dict[str, list[Tagged]] = defaultdict(list)
    for subject, relation, object_, _ in triples:
        ends = sorted((subject, object_)) if relation in symmetric else (subject, object_)
        spans[relation] += (Tagged(*cell, role) for role, cell in enumerate(ends))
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
