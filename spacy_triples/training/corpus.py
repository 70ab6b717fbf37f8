"""Annotations in any format that we read, as spaCy Examples."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Literal
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import logger, registry

from ..annotation.records import other_keys
from ..annotation.storage import is_annotated
from ..errors import Report, TriplesError
from ..formats.annotations import read_docs
from ..loading import extractors_of
from .batcher import Document

type Part = Literal["all", "train", "dev"]

_DEV_SHARE = 0.1
_MAX_DEV = 1000
# Keys under which records that are sentences name their document.
_DOCUMENT_KEYS = ("doc_id", "doc_key", "document_id")
# spaCy builds each corpus twice in one run; once is enough to say what it drops.
_warned: WeakKeyDictionary[Language, set[str]] = WeakKeyDictionary()
_IS_REPORTING = ContextVar("is_reporting", default=True)


@registry.readers("spacy_triples.Corpus.v1")
def create_corpus(
    path: Path | None, part: Literal["all", "train", "dev"] = "all", format: str | None = None
) -> Callable[[Language], Iterable[Example]]:
    """A corpus for a training config.

    path: A file or folder of annotations.
    part: "train" or "dev" to use one side of `split_off_dev`.
    format: None to find it from the content.
    """
    if path is None:
        raise TriplesError("no data was given; set --paths.train and --paths.dev")
    return _Corpus(Path(path), part, format)


class _Corpus:
    """Reads once, though spaCy asks for the dev set at every evaluation."""

    def __init__(self, path: Path, part: Part, format: Any) -> None:
        self._path, self._part, self._format = path, part, format
        self._docs: list[Doc] = []

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if not self._docs or self._docs[0].vocab is not nlp.vocab:
            report = Report()
            self._docs = list(read_docs(nlp, self._path, report, self._format))
            if self._part != "all":
                train, dev = split_off_dev(self._docs)
                self._docs = train if self._part == "train" else dev
            warned = _warned.setdefault(nlp, set())
            for line in report.lines() if _IS_REPORTING.get() else ():
                if line not in warned:
                    warned.add(line)
                    logger.warning(line)
        return make_examples(nlp, self._docs)


def without_reports() -> AbstractContextManager[Any]:
    """Keep corpora from saying what they repair or drop, for a caller that has said so itself."""
    return _IS_REPORTING.set(False)


def make_examples(nlp: Language, docs: Iterable[Doc]) -> Iterator[Example]:
    """Pair each annotated Doc with its text as the pipeline tokenizes it."""
    if judge := own_judge(nlp):
        return judge.pose(nlp, docs)
    return (Document(nlp, doc) for doc in docs)


def own_judge(nlp: Language) -> Any:
    """The component, if there is one, that is not judged by the triples it finds in raw text.

    Its `pose` makes Examples of annotated Docs, and its `assess` scores the answers.
    An extractor that has neither goes first.
    """
    pipes, extractors = dict(nlp.pipeline), extractors_of(nlp)
    if not all(hasattr(pipe, "pose") for pipe in extractors):
        return None
    return next((pipe for pipe in (*extractors, *pipes.values()) if hasattr(pipe, "pose")), None)


def split_off_dev(docs: list[Doc]) -> tuple[list[Doc], list[Doc]]:
    """Hold out a tenth of the documents, at most 1,000, and always the same ones.

    Records that have the same text, or name the same document, stay together.
    """
    texts = [doc.text for doc in docs]
    annotated = [at for at, doc in enumerate(docs) if is_annotated(doc) or doc.cats]
    document_of = {texts[at]: _document(docs[at]) or texts[at] for at in reversed(annotated)}
    if len(document_of) < 2:
        raise TriplesError("it takes at least two annotated texts to hold one out; add more")
    if len(set(document_of.values())) < 2:
        document_of = {text: text for text in document_of}
    ranked = sorted(set(document_of.values()), key=lambda name: (zlib.crc32(name.encode()), name))
    held = set(ranked[: min(max(round(len(ranked) * _DEV_SHARE), 1), _MAX_DEV)])
    sides: tuple[list[Doc], list[Doc]] = ([], [])
    for doc, text in zip(docs, texts, strict=True):
        sides[document_of.get(text) in held].append(doc)
    return sides


def _document(doc: Doc) -> str:
    keys = other_keys(doc)
    if isinstance(keys.get("meta"), dict):
        keys = keys["meta"] | keys
    return next(
        (f"{key} {keys[key]}" for key in _DOCUMENT_KEYS if keys.get(key) not in (None, "")), ""
    )
