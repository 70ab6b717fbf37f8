"""Arguments and steps that several commands have in common."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm
from typer import Argument, Option

from ..annotation.storage import get_entities, get_triples
from ..devices import use_gpu
from ..errors import Report, TriplesError
from ..formats.annotations import read_docs
from ..tokenizers import split_punctuation

ModelArgument = Annotated[str, Argument(help="A pipeline: a package name or a folder.")]
DataArgument = Annotated[Path, Argument(help="Annotations: a file or a folder.")]
GpuOption = Annotated[int, Option("--gpu-id", "-g", help="The GPU to use; -1 for the CPU.")]
LangOption = Annotated[str, Option(help="The language, as spaCy's code for it.")]


def say(message: str) -> None:
    """Report to standard error, which keeps standard output for results."""
    print(message, file=sys.stderr)


def load_pipeline(model: str, gpu_id: int = -1) -> Language:
    """A pipeline that writes triples."""
    use_gpu(gpu_id)
    if not (spacy.util.is_package(model) or Path(model, "config.cfg").is_file()):
        best = Path(model, "model-best")
        remedy = f"try {best}" if best.is_dir() else "build one with `spacy-triples train`"
        raise TriplesError(f"{model!r} is no installed pipeline or pipeline folder; {remedy}")
    try:
        nlp = spacy.load(model)
    except (ValueError, AttributeError, ImportError, KeyError) as error:
        raise TriplesError(f"cannot load {model!r} as a spaCy pipeline: {error}") from None
    if not any("doc._.triples" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise TriplesError(f"{model!r} has no component that finds triples: {nlp.pipe_names}")
    return nlp


def blank_pipeline(lang: str) -> Language:
    """A pipeline that only tokenizes, as our configs do."""
    try:
        nlp = spacy.blank(lang)
    except ImportError as error:
        reason = str(error).splitlines()[0]
        raise TriplesError(f"cannot use the language {lang!r}: {reason}") from None
    split_punctuation(nlp)
    return nlp


def read_data(nlp: Language, path: Path) -> Iterator[Doc]:
    """Annotated Docs. After the last, says what was read, repaired and dropped."""
    report = Report()
    texts = entities = triples = 0
    for doc in progress(read_docs(nlp, path, report), "Reading"):
        texts += 1
        entities += len(get_entities(doc))
        triples += len(get_triples(doc))
        yield doc
    if not texts:
        raise TriplesError(f"{path}: there is no text in it")
    say(f"Read {path}: {texts:,} texts, {entities:,} entities, {triples:,} triples")
    say_report(report)


def say_report(report: Report) -> None:
    """List what was repaired or dropped."""
    for line in report.lines():
        say(f"  {line}")


def progress[T](items: Iterable[T], activity: str) -> Iterable[T]:
    """Count documents on a terminal, once the work has taken a second."""
    return tqdm(items, activity, unit=" docs", disable=None, leave=False, delay=1)
