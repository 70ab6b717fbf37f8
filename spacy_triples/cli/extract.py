"""`spacy-triples extract`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal, get_args

from typer import Argument, Option

from ..errors import Report, TriplesError
from ..formats.names import TABLE_SUFFIXES
from ..graph.export import ExportFormat
from ._output import check_apart
from ._shared import (
    GpuOption,
    LinesOption,
    ModelArgument,
    TextFieldOption,
    ThresholdOption,
    progress,
    say,
    say_report,
)
lazy from ..annotation.records import Record
lazy from ..extraction.outputs import OneFile, Output, PartFormat, Parts, Stream, Writer
lazy from ..extraction.records import BATCH_CHARACTERS, BATCH_RECORDS, in_batches
lazy from ..extraction.workers import Extractor, dask_workers, local_workers
lazy from ..formats.parquet import result_types
lazy from ..formats.texts import list_text_files, read_texts

_BATCHES_PER_PART = 20
_NOT_JSONL = {*TABLE_SUFFIXES, ".html", ".spacy", *(f".{name}" for name in get_args(ExportFormat))}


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
    text_field: TextFieldOption = "text",
    lines: LinesOption = False,
    threshold: ThresholdOption = None,
    parts: Annotated[
        Literal["jsonl", "parquet"] | None,
        Option(help="Make -o a folder of numbered files in this format."),
    ] = None,
    workers: Annotated[int, Option(min=1, help="How many processes share the cores.")] = 1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
    ] = None,
    gpu_id: GpuOption = -1,
) -> None:
    """Find the triples in texts: one JSON record per document, in order. Run it again to resume."""
    if scheduler and workers > 1:
        raise TriplesError("--scheduler brings its own workers; drop --workers")
    report = Report()
    files = list_text_files(inputs, report)
    if output and output.is_file() and (journal := OneFile(output).journal) and journal.exists():
        # An unfinished output may lie in a folder of inputs.
        files = [file for file in files if file in inputs or file.resolve() != output.resolve()]
    destination = _destination(output, parts, inputs, files)
    texts = (
        text for file in files for text in read_texts(file, report, field=text_field, by_line=lines)
    )
    scale = _BATCHES_PER_PART if parts else 1
    records = progress(_noting_annotations(texts, report), "Extracting")
    batches = in_batches(records, scale * BATCH_RECORDS, scale * BATCH_CHARACTERS)
    extractor = Extractor(model, gpu_id, threshold)
    documents = triples = 0
    with dask_workers(scheduler) if scheduler else local_workers(workers) as pool:
        writer = Writer(destination, f"{pool.executor.submit(extractor.identify).result()} {parts}")
        left = writer.resume(batches)
        if writer.kept:
            say(f"Resuming after {writer.kept:,} documents")
        for batch, results in pool.map(extractor, left):
            writer.write(batch, results)
            documents += len(results)
            triples += sum(len(result["triples"]) for result in results)
    writer.finish()
    say(f"Documents: {documents:,}{' more' * bool(writer.kept)}. Triples: {triples:,}.")
    say_report(report)


def _destination(
    output: Path | None, parts: PartFormat | None, inputs: list[Path], files: list[Path]
) -> Output:
    if not parts:
        if output and output.is_dir():
            raise TriplesError(f"{output} is a folder; name a file, or add --parts")
        if output and output.suffix.lower() in _NOT_JSONL:
            raise TriplesError(
                f"{output}: extract writes JSONL, so end the name in .jsonl; `export`, `show` and "
                f"`convert` turn that into other formats"
            )
        if output and output.exists() and any(f.exists() and output.samefile(f) for f in files):
            raise TriplesError(f"{output} is also an input; write the results somewhere else")
        is_file = output and (output.is_file() or not output.exists())
        return OneFile(output) if output and is_file and not output.is_symlink() else Stream(output)
    if output is None or output.is_file():
        raise TriplesError("--parts needs a folder; name one with -o")
    check_apart(output, *inputs)
    if any(file.resolve().parent == output.resolve() for file in files):
        raise TriplesError(f"{output} holds an input; write the parts somewhere else")
    if parts == "parquet":
        # Without pyarrow, this fails now and not after the first part's work.
        result_types()
    return Parts(output, parts)


def _noting_annotations(records: Iterable[Record], report: Report) -> Iterator[Record]:
    for record in records:
        if record.get("entities") or record.get("triples"):
            report.place = ""
            report.note("records whose own entities or triples were replaced by predictions")
        yield record
