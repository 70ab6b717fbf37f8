"""`spacy-triples convert`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..errors import TriplesError
from ..formats.annotations import write_docs
from ._shared import DataArgument, LangOption, blank_pipeline, read_data, say


def convert(
    data: DataArgument,
    output: Annotated[Path, Option("--output", "-o", help="A .jsonl or .spacy file.")],
    lang: LangOption = "en",
) -> None:
    """Convert annotations, and say what was read, repaired and dropped."""
    if output.resolve().is_relative_to(data.resolve()):
        raise TriplesError(f"{output} would be part of the input; write it somewhere else")
    write_docs(read_data(blank_pipeline(lang), data), output)
    say(f"Wrote {output}")
