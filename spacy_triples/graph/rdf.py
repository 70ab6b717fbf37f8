"""Turtle, N-Triples and JSON-LD."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import batched, chain
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, parse, serialize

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
_EVIDENCE = "; ".join(f"triples:{name} {{}}" for name in Evidence._fields)
_STATEMENTS_AT_ONCE = 1000


def write_rdf(
    nodes: Sequence[Node], edges: Sequence[Edge], path: Path, format: str, namespace: str
) -> None:
    """Each edge is a plain triple, and an rdf:Statement that has its count, score and evidence."""
    try:
        NamedNode(namespace)
    except ValueError:
        raise TriplesError(f"{namespace!r} is no IRI; give one like https://example.org/") from None
    namespace += "" if namespace.endswith((":", "/", "#")) else "/"
    prefixes = _PREFIXES | {kind: f"{namespace}{kind}/" for kind in ("entity", "relation", "type")}
    head = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in prefixes.items())
    # The library parses a triple several times as fast as Python can hand it one.
    chunks = batched(_turtle(nodes, edges, namespace), _STATEMENTS_AT_ONCE, strict=False)
    parsed = (parse(head + "\n".join(chunk), RdfFormat.TURTLE, lenient=True) for chunk in chunks)
    declared = prefixes if format == "ttl" else None
    serialize(chain.from_iterable(parsed), path, _FORMATS[format], prefixes=declared)


def _turtle(nodes: Sequence[Node], edges: Sequence[Edge], namespace: str) -> Iterator[str]:
    """Users' text gets in only through `Literal`, which escapes it, and through `iri`."""

    @cache
    def iri(kind: str, name: str) -> str:
        """A space in an entity's name becomes an underscore, so a real one is escaped."""
        escaped = quote(name, safe="").replace(".", "%2E")
        if kind == "entity":
            escaped = escaped.replace("_", "%5F").replace("%20", "_")
        return f"<{namespace}{kind}/{escaped}>"

    for node in nodes:
        others = [f"skos:altLabel {Literal(alias)}" for alias in node.aliases]
        others += [f"a {iri('type', node.type)}"] if node.type else []
        yield f"{iri('entity', node.name)} rdfs:label {Literal(node.name)}; {'; '.join(others)} ."
    for relation in dict.fromkeys(edge.relation for edge in edges):
        yield f"{iri('relation', relation)} rdfs:label {Literal(relation)} ."
    for number, edge in enumerate(edges):
        subject, object_ = iri("entity", edge.subject.name), iri("entity", edge.object.name)
        relation, places = iri("relation", edge.relation), range(edge.count)
        yield (
            f"{subject} {relation} {object_} . _:s{number} rdf:subject {subject}; "
            f"rdf:predicate {relation}; rdf:object {object_}; triples:count {edge.count}; "
            f"triples:score {edge.score:f}; "
            f"triples:evidence {', '.join([f'_:s{number}e{at}' for at in places])} ."
        )
        for at, (document, *offsets, score, sentence) in enumerate(edge.evidence):
            values = Literal(document), *offsets, f"{score:f}", Literal(sentence)
            yield f"_:s{number}e{at} {_EVIDENCE.format(*values)} ."
