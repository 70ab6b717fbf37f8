"""NetworkX and GraphML."""

from collections.abc import Sequence
from pathlib import Path

import networkx

from .parts import Edge, Node, to_json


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


def write_graphml(nodes: Sequence[Node], edges: Sequence[Edge], path: Path) -> None:
    """GraphML has no lists, so aliases and evidence are JSON. An edge's id must be unique."""
    graph = networkx.MultiDiGraph()
    for node in nodes:
        graph.add_node(node.name, label=node.name, type=node.type, aliases=to_json(node.aliases))
    for number, edge in enumerate(edges):
        own = {"relation": edge.relation, "count": edge.count, "score": edge.score}
        graph.add_edge(
            edge.subject.name, edge.object.name, number, **own, evidence=edge.evidence_json()
        )
    # This writer streams; the other would hold the whole document.
    networkx.write_graphml_lxml(graph, path, prettyprint=False)
