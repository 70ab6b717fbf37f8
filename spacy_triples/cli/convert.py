"""`spacy-triples convert`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import Report
from ._output import check_apart
from ._shared import (
    DataArgument,
    FormatOption,
    LangOption,
    blank_pipeline,
    read_data,
    say,
    say_report,
)
lazy from ..annotation.link_sentences import link_sentences
lazy from ..formats.annotations import write_docs
lazy from ..formats.files import replacing


def convert(
    data: DataArgument,
    output: Annotated[Path, Option("--output", "-o", help="A .jsonl or .spacy file.")],
    format: FormatOption = None,
    report_file: Annotated[
        Path | None, Option("--report", help="A text file for the place of every repair and drop.")
    ] = None,
    lang: LangOption = "en",
    texts: Annotated[
        Path | None, Option(help="The folder of the TimeML files that a list of links names.")
    ] = None,
    sentences: Annotated[
        bool, Option("--link-sentences", help="Write the labelled sentences that tlink_c learns.")
    ] = False,
) -> None:
    """Convert annotations, and say what was read, repaired and dropped."""
    check_apart(output, data)
    if report_file:
        check_apart(report_file, data, output)
    report = Report(max_places=None) if report_file else Report()
    nlp, unused = blank_pipeline(lang), Report()
    docs = read_data(nlp, data, format, report, texts)
    write_docs(link_sentences(nlp, docs, unused) if sentences else docs, output)
    say_report(unused)
    say(f"Wrote {output}")
    if report_file:
        with replacing(report_file) as partial, partial.open("w", encoding="utf-8") as file:
            for event, count in report.counts.items():
                file.write(f"{event}: {count:,}\n")
                file.writelines(f"  {at}: {n:,}\n" for at, n in report.places[event].items())
