"""`spacy-triples search`."""

import json
from collections import Counter
from operator import attrgetter
from typing import Annotated, Literal

from typer import Option

from ._graph import AliasesOption, LowestOption, SchemaOption, TriplesArgument, merging_options
from ._shared import SymmetricOption, say, say_report
lazy from ..annotation.names import tidy
lazy from ..graph.build import Graph
lazy from ..graph.parts import Edge

_EVIDENCE_SHOWN, _RELATIONS_SHOWN = 3, 12


def search(
    triples: TriplesArgument,
    subject: Annotated[str | None, Option(help="A name, or some of its words.")] = None,
    relation: Annotated[str | None, Option(help="A label or a phrase, in any tense.")] = None,
    object_: Annotated[str | None, Option("--object", help="A name, or some of its words.")] = None,
    count: Annotated[
        Literal["subject", "relation", "object"] | None,
        Option(help="Rank these by their number of facts, instead of listing the facts."),
    ] = None,
    limit: Annotated[int, Option(min=0, help="The most results; 0 for all.")] = 50,
    as_json: Annotated[bool, Option("--json", help="Print JSONL, with all evidence.")] = False,
    aliases: AliasesOption = None,
    relations: SchemaOption = None,
    symmetric: SymmetricOption = None,
    threshold: LowestOption = 0.0,
) -> None:
    """Find facts and their evidence, or count them."""
    graph = Graph(triples, threshold=threshold, **merging_options(aliases, relations, symmetric))
    say_report(graph.report)
    edges = graph.search(subject, relation, object_)
    name_of = attrgetter(count if count == "relation" else f"{count}.name")
    ranked = Counter(map(name_of, edges)).most_common() if count else []
    for name, facts in ranked[: limit or None]:
        row = {count: name, "facts": facts}
        print(json.dumps(row, ensure_ascii=False) if as_json else f"{facts:>6}  {name}")
    for edge in edges[: limit or None] if not count else ():
        print(json.dumps(edge.to_row(), ensure_ascii=False) if as_json else _describe(edge))
    if 0 < limit < (total := len(ranked or edges)):
        say(f"These are {limit:,} of {total:,}; --limit 0 gives all")
    if not edges:
        labels = Counter(edge.relation for edge in graph.edges).most_common(_RELATIONS_SHOWN)
        known = f"; the commonest relations are {', '.join(dict(labels))}" if labels else ""
        say(f"None of the {len(graph.edges):,} facts fits{known}")


def _describe(edge: Edge) -> str:
    fact = f"{edge.subject.name} | {edge.relation} | {edge.object.name}"
    lines = [f"{fact}  (count {edge.count:,}, score {edge.score:.2f})"]
    lines += [f"  {own.document}: {tidy(own.sentence)}" for own in edge.evidence[:_EVIDENCE_SHOWN]]
    return "\n".join(lines)
