"""`spacy-triples show`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import TriplesError
from ._graph import AliasesOption, LowestOption, SchemaOption, TriplesArgument, merging_options
from ._output import check_apart
from ._shared import SymmetricOption, say, say_report
lazy from ..formats.files import replacing
lazy from ..viz.page import MAX_TRIPLES, render


def show(
    triples: TriplesArgument,
    output: Annotated[
        Path | None, Option("--output", "-o", help="An HTML file; else standard output.")
    ] = None,
    aliases: AliasesOption = None,
    relations: SchemaOption = None,
    symmetric: SymmetricOption = None,
    threshold: LowestOption = 0.0,
) -> None:
    """Draw triples as arcs over their text and as a graph, in one page that works offline."""
    if output and output.suffix.lower() not in (".html", ".htm"):
        raise TriplesError(f"{output}: the page's name must end in .html")
    if output:
        check_apart(output, triples)
    options = merging_options(aliases, relations, symmetric, output)
    page = render(triples, threshold=threshold, **options)
    say_report(page.report)
    if page.left_out:
        say(f"Left out {page.left_out:,} triples after the first {MAX_TRIPLES:,}; see --threshold")
    if output is None:
        print(page)
        return
    with replacing(output) as partial:
        partial.write_text(page, encoding="utf-8")
    say(f"Wrote {output}")
