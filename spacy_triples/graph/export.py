"""Choosing the format of a graph's file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args

from ..errors import TriplesError
lazy from ..formats.files import replacing
lazy from .graphml import write_graphml
lazy from .parts import Edge, Node
lazy from .rdf import write_rdf
lazy from .tabular import write_csv, write_neo4j, write_parquet

# No `type` statement: typer reads the choices from it.
ExportFormat = Literal["ttl", "nt", "jsonld", "graphml", "csv", "parquet", "neo4j"]
NAMESPACE = "urn:spacy-triples:graph:"


def choose_format(path: Path, format: str | None) -> str:
    """The one that is given, or else that of the suffix."""
    chosen = format or path.suffix.lower().removeprefix(".")
    if chosen not in get_args(ExportFormat):
        suffixes = ", ".join(f".{name}" for name in get_args(ExportFormat)[:-1])
        raise TriplesError(f"{path}: end the name in {suffixes}, or give the format neo4j")
    if str(path) == "-":
        raise TriplesError("a graph cannot go to standard output; name a file")
    if path.exists() and path.is_dir() != (chosen == "neo4j"):
        raise TriplesError(f"{path}: neo4j is written to a folder, and the others to a file")
    return chosen


def export(
    nodes: Sequence[Node], edges: Sequence[Edge], path: Path, format: str | None, namespace: str
) -> None:
    """An earlier file stays as it is unless all goes well."""
    if (format := choose_format(path, format)) == "neo4j":
        write_neo4j(nodes, edges, path)
        return
    with replacing(path) as partial:
        if format == "graphml":
            write_graphml(nodes, edges, partial)
        elif format == "csv":
            write_csv(edges, partial)
        elif format == "parquet":
            write_parquet(edges, partial)
        else:
            write_rdf(nodes, edges, partial, format, namespace)
