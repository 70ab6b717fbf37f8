"""Turtle, N-Triples and JSON-LD."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

from ..errors import TriplesError
from .parts import Edge, Evidence, Node

_PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "triples": "urn:spacy-triples:terms:",
}
_FORMATS = {"ttl": RdfFormat.TURTLE, "nt": RdfFormat.N_TRIPLES, "jsonld": RdfFormat.JSON_LD}


def write_rdf(
    nodes: Sequence[Node], edges: Sequence[Edge], path: Path, format: str, namespace: str
) -> None:
    """Each edge is a plain triple, and an rdf:Statement that has its count, score and evidence."""
    try:
        NamedNode(namespace)
    except ValueError:
        raise TriplesError(f"{namespace!r} is no IRI; give one like https://example.org/") from None
    own = {kind: f"{namespace}{kind}/" for kind in ("entity", "relation", "type")}
    prefixes = _PREFIXES | own if format == "ttl" else None
    serialize(_triples(nodes, edges, own), path, _FORMATS[format], prefixes=prefixes)


def _triples(
    nodes: Sequence[Node], edges: Sequence[Edge], spaces: dict[str, str]
) -> Iterator[Triple]:
    @cache
    def iri(kind: str, name: str) -> NamedNode:
        # One name for one IRI: an underscore of the name's own is escaped.
        escaped = quote(name, safe=" ").replace(".", "%2E")
        plain = escaped.replace(" ", "%20") if kind == "relation" else escaped.replace("_", "%5F")
        return NamedNode(spaces[kind] + plain.replace(" ", "_"))

    type_, label, alias = _terms("rdf:type", "rdfs:label", "skos:altLabel")
    for node in nodes:
        own = iri("entity", node.name)
        yield Triple(own, label, Literal(node.name))
        yield from (Triple(own, alias, Literal(spelling)) for spelling in node.aliases)
        if node.type:
            yield Triple(own, type_, iri("type", node.type))
    for relation in dict.fromkeys(edge.relation for edge in edges):
        yield Triple(iri("relation", relation), label, Literal(relation))
    about = _terms("rdf:subject", "rdf:predicate", "rdf:object", "triples:count", "triples:score")
    (has_evidence,) = _terms("triples:evidence")
    fields = _terms(*(f"triples:{name}" for name in Evidence._fields))
    for number, edge in enumerate(edges):
        subject, object_ = iri("entity", edge.subject.name), iri("entity", edge.object.name)
        fact, statement = (
            (subject, iri("relation", edge.relation), object_),
            BlankNode(f"s{number}"),
        )
        yield Triple(*fact)
        for term, value in zip(
            about, (*fact, Literal(edge.count), Literal(edge.score)), strict=True
        ):
            yield Triple(statement, term, value)
        places = [BlankNode(f"s{number}e{at}") for at in range(edge.count)]
        yield from (Triple(statement, has_evidence, place) for place in places)
        for place, found in zip(places, edge.evidence, strict=True):
            for term, own_value in zip(fields, found, strict=True):
                yield Triple(place, term, Literal(own_value))  # type: ignore[arg-type]


def _terms(*names: str) -> list[NamedNode]:
    parts = (name.partition(":") for name in names)
    return [NamedNode(_PREFIXES[prefix] + name) for prefix, _, name in parts]
