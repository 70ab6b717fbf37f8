"""Finding edges by the words of their parts."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cache

from ..annotation.mentions import UNSPACED
from ..annotation.names import name_key
from .parts import Edge, Node
from .relations import query_keys, relation_key

_DOUBTS = "not no may might can could will would should must refuse fail plan hope"
_HEDGES = frozenset(relation_key(word)[0] for word in _DOUBTS.split())


def search(
    edges: Iterable[Edge],
    subject: str | None,
    relation: str | None,
    object_: str | None,
    symmetric: Collection[str],
) -> list[Edge]:
    """A name fits a node if it is in any of its spellings, as whole words."""
    is_subject, is_object = _fits_node(subject), _fits_node(object_)
    readings, is_by = query_keys(relation or "")

    @cache
    def is_swapped(label: str) -> bool | None:
        """None if it is another relation. Nobody who asks for "joined" wants "never joined"."""
        key, is_own_by = relation_key(label, " " not in label)
        if not relation or label == relation:
            return False
        is_alike = any(_holds(key, one) and _hedges(key) == _hedges(one) for one in readings)
        return is_by != is_own_by if is_alike else None

    found = []
    for edge in edges:
        if (swap := is_swapped(edge.relation)) is not None:
            first, second = (edge.object, edge.subject) if swap else (edge.subject, edge.object)
            if is_subject(first) and is_object(second):
                found.append(_turned(edge, relation) if swap and relation else edge)
            elif edge.relation in symmetric and is_subject(second) and is_object(first):
                found.append(_turned(edge, edge.relation))
    return sorted(found, key=lambda edge: (-edge.count, -edge.score))


def _hedges(key: str) -> set[str]:
    return set(key.split()) & _HEDGES


def _turned(edge: Edge, relation: str) -> Edge:
    return Edge(edge.object, relation, edge.subject, [own.swapped() for own in edge.evidence])


def _fits_node(name: str | None) -> Callable[[Node], bool]:
    wanted = name_key(name or "")
    return cache(
        lambda node: (
            not name or any(_holds(name_key(s), wanted) for s in (node.name, *node.aliases))
        )
    )


def _holds(text: str, part: str) -> bool:
    """As whole words, in scripts that have spaces."""
    return f" {part} " in f" {text} " or (part in text and bool(re.search(f"[{UNSPACED}]", part)))
