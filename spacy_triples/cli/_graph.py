"""The options that `export`, `search` and `show` share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import Report
from ._output import check_apart
from ._shared import say_report
lazy from ..formats.jsonl import read_json_object
lazy from ..graph.sources import read_aliases

TriplesArgument = Annotated[
    Path, Argument(help="The output of extract, or any annotations: a file, a folder or -.")
]
AliasesOption = Annotated[Path | None, Option(help="A table with the columns alias and name.")]
SchemaOption = Annotated[
    Path | None, Option(help="A JSON object from each relation to the phrases that state it.")
]
LowestOption = Annotated[float, Option(min=0, max=1, help="The lowest score of a triple.")]


def merging_options(
    aliases: Path | None,
    relations: Path | None,
    symmetric: list[str] | None,
    output: Path | None = None,
) -> dict[str, Any]:
    """The options of `Graph`, read from their files, which the output must not replace."""
    if output:
        check_apart(output, *filter(None, (aliases, relations)))
    report = Report()
    table = read_aliases(aliases, report) if aliases else None
    say_report(report)
    schema = read_json_object(relations) if relations else None
    return {"aliases": table, "relations": schema, "symmetric": symmetric or ()}
