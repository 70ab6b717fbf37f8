"""Which found triples and entities are gold ones, by character offsets or by strings."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Span
from spacy.training import Example

from ..annotation.records import unplaced_triples
from ..annotation.schema import UNTYPED
from ..annotation.storage import get_entities, get_triples, has_triples_set, is_annotated
from ..annotation.triple import Triple

MATCHINGS = ("strict", "boundaries", "string")


class Sides(NamedTuple):
    """What was found and what is gold, each under a key that is equal where they match.

    A triple's key starts with its relation. One that names no place in the text is three strings.
    """

    found: dict[Any, Any]
    gold: dict[Any, Any]

    def counts(self) -> tuple[int, int, int]:
        """How many are right, found and gold."""
        return len(self.found.keys() & self.gold.keys()), len(self.found), len(self.gold)


class Comparison(NamedTuple):
    """One text's Sides for each of MATCHINGS and for "entities"."""

    example: Example
    sides: dict[str, Sides]


def compare(
    examples: Iterable[Example],
    *,
    source: str | None = None,
    symmetric: Collection[str] = (),
    optional: Collection[str] = (),
) -> list[Comparison]:
    """Compare each text that is annotated. Gold without a type matches any type.

    source: Count only the triples of this component.
    symmetric: Relations that match in either direction.
    optional: Relations and entity types that are left out unless the gold has them.
    """
    golds = [(e, get_triples(e.reference), get_entities(e.reference)) for e in examples]
    used = {triple.relation for _, triples, _ in golds for triple in triples}
    used |= {entity.label_ for _, _, entities in golds for entity in entities}
    ignored = set(optional) - used
    return [
        Comparison(example, _sides(example, triples, entities, source, symmetric, ignored))
        for example, triples, entities in golds
        if is_annotated(example.reference)
    ]


def _sides(
    example: Example,
    gold: Iterable[Triple],
    gold_entities: list[Span],
    source: str | None,
    symmetric: Collection[str],
    ignored: Collection[str],
) -> dict[str, Sides]:
    untyped = {place(entity) for entity in gold_entities if entity.label_ == UNTYPED}

    def typed(span: Span) -> tuple[int, int, str]:
        return *place(span), UNTYPED if place(span) in untyped else span.label_

    def keyed(triples: Iterable[Any], identify: Callable[[Any], Any]) -> dict[Hashable, Any]:
        found: dict[Hashable, Any] = {}
        for triple in triples:
            subject, relation, object_ = triple
            pair = [identify(subject), identify(object_)]
            key = relation, *(sorted(pair) if relation in symmetric else pair)
            if key not in found or _score(triple) > _score(found[key]):
                found[key] = triple
        return found

    doc, has_gold = example.predicted, has_triples_set(example.reference)
    found = [
        triple
        for triple in get_triples(doc)
        if has_gold and source in (None, triple.source) and triple.relation not in ignored
    ]
    invented = keyed(unplaced_triples(doc) if has_gold else (), _words)
    sides = {
        name: Sides(keyed(found, identify) | invented, keyed(gold, identify))
        for name, identify in zip(MATCHINGS, (typed, place, _words), strict=True)
    }
    entities = {typed(e): e for e in get_entities(doc) if typed(e)[2] not in ignored}
    return sides | {"entities": Sides(entities, {typed(e): e for e in gold_entities})}


def main_matching(comparisons: Sequence[Comparison]) -> str:
    """The matching to decide by. Gold without types is mostly strings, which name no mention."""
    _, gold = _entity_types(comparisons)
    return "string" if gold == {UNTYPED} else "strict"


def foreign_types(comparisons: Sequence[Comparison]) -> list[str]:
    """The entity types that were found, and that typed gold never has."""
    found, gold = _entity_types(comparisons)
    return sorted(found - gold) if gold - {UNTYPED} else []


def _entity_types(comparisons: Sequence[Comparison]) -> tuple[set[str], set[str]]:
    """Those that were found, and those of the gold."""
    sides = [comparison.sides["entities"] for comparison in comparisons]
    return {key[2] for s in sides for key in s.found}, {key[2] for s in sides for key in s.gold}


def _score(triple: Any) -> float:
    return getattr(triple, "score", 0.0)


def place(span: Span) -> tuple[int, int]:
    """Where a span is in its text, however that was tokenized."""
    return span.start_char, span.end_char


def _words(argument: Span | str) -> str:
    return " ".join(str(argument).split())
