"""What temporal triples say about the starts and ends of their arguments."""

from collections.abc import Hashable

from spacy.tokens import Doc, Span
lazy import networkx

from .storage import get_entities, get_triples
from .temporal import EVENT, canonical

_START, _END = 0, 1
_SAME = ((_START, "=", _START), (_END, "=", _END))
# How a point of the subject stands to a point of the object. Other relations fix no order.
_POINTS = {
    "before": ((_END, "<", _START),),
    "ibefore": ((_END, "=", _START),),
    "before_overlap": ((_START, "<", _START),),
    "includes": ((_START, "<", _START), (_END, ">", _END)),
    "begins": ((_START, "=", _START), (_END, "<", _END)),
    "ends": ((_START, ">", _START), (_END, "=", _END)),
    "simultaneous": _SAME,
    "identity": _SAME,
    "equal": _SAME,
}


class Timeline:
    """Relations that can all hold at once.

    An edge leads from a point to a later one, and points that coincide have an edge each way.
    """

    def __init__(self) -> None:
        self._graph = networkx.DiGraph()

    def add(self, subject: Hashable, relation: str, object_: Hashable) -> bool:
        """Add a canonical relation, unless it contradicts those so far."""
        graph, added = self._graph, list[tuple[Hashable, Hashable]]()
        graph.add_edges_from(((e, _START), (e, _END)) for e in (subject, object_))
        for own, order, other in _POINTS.get(relation, ()):
            first, second = ((subject, own), (object_, other))[:: -1 if order == ">" else 1]
            is_back = networkx.has_path(graph, second, first)
            if is_back != (order == "=" and networkx.has_path(graph, first, second)):
                graph.remove_edges_from(added)
                return False
            edges = [(first, second), (second, first)][: 1 + (order == "=")]
            added += [edge for edge in edges if not graph.has_edge(*edge)]
            graph.add_edges_from(edges)
        return True

    def by_start(self, items: list[tuple[int, int]]) -> list[tuple[int, int]]:
        """The items as they begin. Where that is open, the lowest comes first."""
        graph, wanted = self._graph.copy(), {(item, _START) for item in items}
        graph.add_nodes_from(wanted)
        moments = networkx.condensation(graph)
        starts = {
            moment: sorted(item for item, _ in wanted & members)
            for moment, members in moments.nodes(data="members")
        }
        order = networkx.lexicographical_topological_sort(moments, key=starts.__getitem__)
        return [item for moment in order for item in starts[moment]]


def events_in_order(doc: Doc) -> list[Span]:
    """The events of a Doc, earliest start first, as far as its triples tell; else in text order.

    A triple that contradicts earlier ones in the text is passed over.
    """
    timeline = Timeline()
    for subject, label, object_ in get_triples(doc):
        relation, is_swapped = canonical(label)
        first, second = (object_, subject) if is_swapped else (subject, object_)
        timeline.add((first.start, first.end), relation, (second.start, second.end))
    events = {(e.start, e.end): e for e in get_entities(doc) if e.label_ == EVENT}
    return [events[place] for place in timeline.by_start(list(events))]
