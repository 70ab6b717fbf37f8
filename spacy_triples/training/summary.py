"""What a user should know about their annotations before training on them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from spacy.tokens import Doc

from ..annotation.schema import UNTYPED
from ..annotation.storage import get_entities, get_triples, has_triples_set

_RARE = 5
_LABELS_SHOWN = 30


def count_relations(docs: Iterable[Doc]) -> Counter[str]:
    """How many triples each relation has."""
    return Counter(triple.relation for doc in docs for triple in get_triples(doc))


def describe_labels(train: Sequence[Doc], dev: Sequence[Doc]) -> Iterator[str]:
    """The label counts of the training data, and warnings of what cannot be learnt from it."""
    relations = count_relations(train)
    entities = [get_entities(doc) for doc in train]
    types = Counter(entity.label_ for own in entities for entity in own)
    yield f"Entity types: {_listed(types)}"
    yield f"Relations: {_listed(relations) or 'none'}"
    if not relations:
        yield "Warning: with no relation to learn, the model will find only entities"
    if rare := Counter({label: count for label, count in relations.items() if count < _RARE}):
        yield f"Warning: too few examples to carry over to new text: {_listed(rare)}"
    if unseen := Counter({r: n for r, n in count_relations(dev).items() if r not in relations}):
        yield f"Warning: only the dev data has these, so they cannot be learnt: {_listed(unseen)}"
    for first, *others in (*_spellings(relations), *_spellings(types)):
        if others:
            yield f"Warning: {first} and {', '.join(others)} are learnt as different labels"
    if several := sum(len(own) - len({(e.start, e.end) for e in own}) for own in entities):
        yield f"Warning: {several:,} entities share their span with another; a span gets one type"
    if UNTYPED in types and len(types) > 1:
        yield f"Warning: only some entities have a type; the others are learnt as {UNTYPED}"
    annotated = [doc for doc in train if has_triples_set(doc)]
    if relations and all(get_triples(doc) and len(doc) < 100 for doc in annotated):
        yield (
            "Warning: every text states a relation, so the model will see one where there is "
            "none; add texts that name entities but have no triples"
        )


def _listed(counts: Counter[str]) -> str:
    shown = ", ".join(f"{label} {count:,}" for label, count in counts.most_common(_LABELS_SHOWN))
    return shown + (
        f" and {len(counts) - _LABELS_SHOWN} more" if len(counts) > _LABELS_SHOWN else ""
    )


def _spellings(labels: Iterable[str]) -> Iterable[list[str]]:
    alike = defaultdict(list)
    for label in labels:
        alike["".join(char for char in label.casefold() if char not in " _-")].append(label)
    return alike.values()
