"""Arguments and steps that several commands have in common."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated

from typer import Argument, Option
lazy import spacy
lazy from spacy.language import Language
lazy from spacy.tokens import Doc
lazy from spacy.util import dot_to_dict
lazy from tqdm import tqdm

from ..errors import Report, TriplesError
from ..formats.names import Format
lazy from ..annotation.records import has_other_gold
lazy from ..annotation.storage import get_entities, get_triples
lazy from ..formats.annotations import read_docs
lazy from ..tokenizers import split_punctuation
lazy from ..training.language import language_settings

ModelArgument = Annotated[str, Argument(help="A pipeline: a package name or a folder.")]
DataArgument = Annotated[Path, Argument(help="Annotations: a file or a folder.")]
GpuOption = Annotated[int, Option("--gpu-id", "-g", help="The GPU to use; -1 for the CPU.")]
FormatOption = Annotated[
    Format | None, Option(help="The format of the annotations; else found from their content.")
]
SymmetricOption = Annotated[
    list[str] | None, Option(help="A relation without direction. May be repeated.")
]
ThresholdOption = Annotated[
    float | None,
    Option(help="The lowest score of a triple: higher for precision, lower for recall."),
]
TextFieldOption = Annotated[str, Option(help="The key or column that holds the text.")]
LinesOption = Annotated[bool, Option("--lines", help="Take each line of plain text as a document.")]
LangOption = Annotated[str, Option(help="The language, as spaCy's code for it.")]

_WHY_NO_RELATIONS = {
    "docbin": "a DocBin keeps them only if saved with store_user_data=True",
    "doccano": "doccano writes them only in its JSONL(relation) export",
    "label_studio": "in Label Studio, draw an arrow from each subject to its object",
    "prodigy": "Prodigy annotates them with its rel.manual recipe",
}


def say(message: str) -> None:
    """Report to standard error, which keeps standard output for results."""
    print(message, file=sys.stderr)


def blank_pipeline(lang: str) -> Language:
    """A pipeline that only tokenizes, as our configs do."""
    try:
        nlp = spacy.blank(lang, config=dot_to_dict(language_settings(lang)))
    except ImportError as error:
        reason = str(error).splitlines()[0]
        raise TriplesError(f"cannot use the language {lang!r}: {reason}") from None
    split_punctuation(nlp)
    return nlp


def read_data(
    nlp: Language,
    path: Path,
    format: Format | None = None,
    report: Report | None = None,
    timeml: Path | None = None,
) -> Iterator[Doc]:
    """Annotated Docs. After the last, says what was read, repaired and dropped."""
    report = report or Report()
    texts = entities = triples = classified = 0
    for doc in progress(read_docs(nlp, path, report, format, timeml), "Reading"):
        texts += 1
        classified += has_other_gold(doc)
        entities += len(get_entities(doc))
        triples += len(get_triples(doc))
        yield doc
    counts = (
        (texts, "text", "texts"),
        (entities, "entity", "entities"),
        (triples, "triple", "triples"),
    )
    listed = ", ".join(f"{count:,} {one if count == 1 else many}" for count, one, many in counts)
    say(f"Read {path} as {', '.join(report.formats) or 'empty'}: {listed}")
    say_report(report)
    if not texts:
        raise TriplesError(f"{path}: there is no text in it that can be used")
    if not (triples or classified):
        hints = (_WHY_NO_RELATIONS[name] for name in report.formats if name in _WHY_NO_RELATIONS)
        say("; ".join(("Warning: there are no relations in it", *hints)))


def say_thresholds(fitted: Mapping[str, float]) -> None:
    """Give the outcome of `fit_thresholds`."""
    if not fitted:
        say("The dev data has too few triples to calibrate scores or fit thresholds on")
        return
    ends = dict.fromkeys(str(end(fitted.values())) for end in (min, max))
    say(f"Scores calibrated. Thresholds fitted on dev: {' to '.join(ends)}")


def say_report(report: Report) -> None:
    """List what was repaired or dropped."""
    for line in report.lines():
        say(f"  {line}")


def progress[T](items: Iterable[T], activity: str) -> Iterable[T]:
    """Count documents on a terminal, once the work has taken a second."""
    return tqdm(items, activity, unit=" docs", disable=None, leave=False, delay=1)
