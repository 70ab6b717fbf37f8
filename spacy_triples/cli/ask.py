"""`spacy-triples ask`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import Report, TriplesError
from ._shared import GpuOption, LinesOption, TextFieldOption, blank_pipeline, say_report
lazy from ..devices import use_gpu
lazy from ..formats.texts import list_text_files, read_texts
lazy from ..loading import load_any
lazy from ..openie.retrieval import Library

_READER = "answer_reader"


def ask(
    question: Annotated[str, Argument(help="In quotes.")],
    texts: Annotated[list[Path], Argument(help="Where to look, in any form that extract reads.")],
    model: Annotated[
        str | None, Option(help="A pipeline from `assemble answer_reader`; else one is fetched.")
    ] = None,
    passages: Annotated[int, Option(min=1, max=100, help="The most passages to read.")] = 5,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    text_field: TextFieldOption = "text",
    lines: LinesOption = False,
    gpu_id: GpuOption = -1,
) -> None:
    """Find the passages that fit a question, and the answer in them."""
    report = Report()
    files = list_text_files(texts, report)
    records = ((f, read_texts(f, report, field=text_field, by_line=lines)) for f in files)
    library = Library(
        (record.get("id", f"{file}, record {number}"), record["text"])
        for file, own in records
        for number, record in enumerate(own, start=1)
    )
    say_report(report)
    use_gpu(gpu_id)
    nlp = load_any(model) if model else blank_pipeline("en")
    if model and _READER not in nlp.pipe_names:
        raise TriplesError(f"{model} has no {_READER}; build one with `assemble {_READER}`")
    reader: Any = nlp.get_pipe(_READER) if model else nlp.add_pipe(_READER)
    answer = reader.read(question, library.search(question, passages))
    if as_json:
        found = {"question": question, "answer": answer and answer._asdict()}
        print(json.dumps(found, ensure_ascii=False))
    elif answer:
        print(" ".join(answer.text.split()))
        place = f"{answer.source}, characters {answer.start} to {answer.end}"
        print(f"  score {answer.score:.2f}; {place}")
    else:
        print("No answer was found in these texts.")
