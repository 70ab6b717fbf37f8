"""NetworkX."""

from collections.abc import Sequence

import networkx

from .parts import Edge, Node


def to_networkx(nodes: Sequence[Node], edges: Sequence[Edge]) -> networkx.MultiDiGraph:
    """Nodes have `type` and `aliases`; edges `relation`, `count`, `score` and `evidence`."""
    graph = networkx.MultiDiGraph()
    graph.add_nodes_from((n.name, {"type": n.type, "aliases": list(n.aliases)}) for n in nodes)
    for edge in edges:
        own = {"relation": edge.relation, "count": edge.count, "score": edge.score}
        graph.add_edge(
            edge.subject.name, edge.object.name, edge.relation, **own, evidence=edge.evidence
        )
    return graph
