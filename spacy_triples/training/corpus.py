"""Annotations in any format that we read, as spaCy Examples."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Literal
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import logger, registry

from ..annotation.storage import has_triples_set
from ..errors import Report, TriplesError
from ..formats.annotations import read_docs
from .batcher import measured

type Part = Literal["all", "train", "dev"]

_DEV_SHARE = 0.1
_MAX_DEV = 1000
# spaCy builds each corpus twice in one run; once is enough to say what it drops.
_warned: WeakKeyDictionary[Language, set[str]] = WeakKeyDictionary()


@registry.readers("spacy_triples.Corpus.v1")
def create_corpus(
    path: Path | None, part: Literal["all", "train", "dev"] = "all"
) -> Callable[[Language], Iterable[Example]]:
    """A corpus for a training config.

    path: A file or folder of annotations.
    part: "train" or "dev" to use one side of `split_off_dev`.
    """
    if path is None:
        raise TriplesError("no data was given; set --paths.train and --paths.dev")
    return _Corpus(Path(path), part)


class _Corpus:
    """Reads once, though spaCy asks for the dev set at every evaluation."""

    def __init__(self, path: Path, part: Part) -> None:
        self._path, self._part = path, part
        self._docs: list[Doc] = []

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if not self._docs or self._docs[0].vocab is not nlp.vocab:
            report = Report()
            self._docs = list(read_docs(nlp, self._path, report))
            if self._part != "all":
                train, dev = split_off_dev(self._docs)
                self._docs = train if self._part == "train" else dev
            warned = _warned.setdefault(nlp, set())
            for line in report.lines():
                if line not in warned:
                    warned.add(line)
                    logger.warning(line)
        return (measured(nlp, example) for example in make_examples(nlp, self._docs))


def make_examples(nlp: Language, docs: Iterable[Doc]) -> Iterator[Example]:
    """Pair each annotated Doc with its text as the pipeline tokenizes it."""
    return (Example(nlp.tokenizer(doc.text), doc) for doc in docs)


def split_off_dev(docs: list[Doc]) -> tuple[list[Doc], list[Doc]]:
    """Hold out a tenth of the texts, at most 1,000: always the same ones, and repeats together."""
    texts = {doc.text for doc in docs if has_triples_set(doc)}
    if len(texts) < 2:
        raise TriplesError("it takes at least two annotated texts to hold one out; add more")
    ranked = sorted(texts, key=lambda text: (zlib.crc32(text.encode()), text))
    held = set(ranked[: min(max(round(len(ranked) * _DEV_SHARE), 1), _MAX_DEV)])
    return [doc for doc in docs if doc.text not in held], [doc for doc in docs if doc.text in held]
