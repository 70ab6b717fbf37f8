"""`spacy-triples export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..graph.export import NAMESPACE, ExportFormat, choose_format
from ._graph import AliasesOption, LowestOption, SchemaOption, TriplesArgument, merging_options
from ._output import check_apart
from ._shared import SymmetricOption, say, say_report
lazy from ..graph.build import Graph


def export(
    triples: TriplesArgument,
    output: Annotated[Path, Option("--output", "-o", help="A file; for neo4j, a folder.")],
    format: Annotated[ExportFormat | None, Option(help="Else that of the suffix.")] = None,
    aliases: AliasesOption = None,
    relations: SchemaOption = None,
    symmetric: SymmetricOption = None,
    threshold: LowestOption = 0.0,
    namespace: Annotated[str, Option(help="What the IRIs in RDF start with.")] = NAMESPACE,
) -> None:
    """Merge triples into a graph, and write it for other tools."""
    check_apart(output, triples)
    choose_format(output, format)
    options = merging_options(aliases, relations, symmetric, output)
    graph = Graph(triples, threshold=threshold, **options)
    say_report(graph.report)
    graph.export(output, format, namespace=namespace)
    say(f"Wrote {len(graph.nodes):,} nodes and {len(graph.edges):,} edges to {output}")
