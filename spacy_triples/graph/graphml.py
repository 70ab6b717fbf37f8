"""GraphML, written element by element: through NetworkX it takes nearly twice the memory."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lxml import etree

from .parts import Edge, Node, to_json

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_KEYS = {
    "node": {"label": "string", "type": "string", "aliases": "string"},
    "edge": {"relation": "string", "count": "long", "score": "double", "evidence": "string"},
}


def write_graphml(nodes: Iterable[Node], edges: Iterable[Edge], path: Path) -> None:
    """GraphML has no lists, so aliases and evidence are JSON."""
    with path.open("wb") as file, etree.xmlfile(file, encoding="utf-8") as xml:
        xml.write_declaration()
        with xml.element("graphml", xmlns=_NAMESPACE):
            for kind, keys in _KEYS.items():
                for name, type_ in keys.items():
                    declared = {"id": name, "for": kind, "attr.name": name, "attr.type": type_}
                    xml.write(etree.Element("key", declared))
            with xml.element("graph", edgedefault="directed"):
                element = _blank("node")
                for node in nodes:
                    element.set("id", node.name)
                    xml.write(_filled(element, node.name, node.type, to_json(node.aliases)))
                element = _blank("edge")
                for number, edge in enumerate(edges):
                    element.set("source", edge.subject.name)
                    element.set("target", edge.object.name)
                    element.set("id", str(number))
                    values = edge.relation, str(edge.count), str(edge.score), edge.evidence_json()
                    xml.write(_filled(element, *values))


def _blank(kind: str) -> Any:
    element = etree.Element(kind)
    element.extend(etree.Element("data", key=name) for name in _KEYS[kind])
    element.tail = "\n"
    return element


def _filled(element: Any, *values: str) -> Any:
    for data, value in zip(element, values, strict=True):
        data.text = value
    return element
