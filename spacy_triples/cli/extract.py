"""`spacy-triples extract`."""

import sys
from contextlib import nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import Report, TriplesError
from ..extraction import extract_records
from ..formats.jsonl import format_record
from ..formats.texts import list_text_files, read_texts
from ._shared import (
    GpuOption,
    ModelArgument,
    ThresholdOption,
    load_pipeline,
    progress,
    say,
    say_report,
)


def extract(
    model: ModelArgument,
    inputs: Annotated[
        list[Path],
        Argument(
            help="Text, JSONL, CSV, Excel or Parquet files, folders, or - for standard input."
        ),
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", help="A JSONL file; else standard output.")
    ] = None,
    text_field: Annotated[str, Option(help="The key or column that holds the text.")] = "text",
    lines: Annotated[
        bool, Option("--lines", help="Take each line of plain text as a document.")
    ] = False,
    threshold: ThresholdOption = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Find the triples in texts: one JSON record per document, in order."""
    report = Report()
    files = list_text_files(inputs, report)
    if output and output.exists() and any(f.exists() and output.samefile(f) for f in files):
        raise TriplesError(f"{output} is also an input; write the results somewhere else")
    nlp = load_pipeline(model, gpu_id, threshold)
    texts = (
        text for file in files for text in read_texts(file, report, field=text_field, by_line=lines)
    )
    # An input that is broken from its first line must not cost the user an earlier output.
    first = list(islice(texts, 1))
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
    documents = triples = 0
    with output.open("wb") if output else nullcontext(sys.stdout.buffer) as stream:
        for record in progress(extract_records(nlp, chain(first, texts), report), "Extracting"):
            stream.write(format_record(record))
            stream.flush()
            documents += 1
            triples += len(record["triples"])
    say(f"Documents: {documents:,}. Triples: {triples:,}.")
    say_report(report)
