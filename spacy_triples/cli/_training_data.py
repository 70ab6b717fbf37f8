"""Reading, splitting and describing the data for `train`."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..annotation.link_sentences import link_sentences
from ..annotation.passages import Reading, split_passages
from ..annotation.storage import get_entities, is_annotated
from ..annotation.temporal import CLASSES
from ..errors import Report, TriplesError
from ..formats.names import Format
from ..training.corpus import split_off_dev
from ..training.language import OTHER, guess_language
from ..training.recipe import Source
from ..training.summary import count_relations, describe_labels
from ._shared import blank_pipeline, read_data, say, say_report

# With fewer, a tenth could not tell one checkpoint from another, and would be missed in training.
_MIN_SENTENCES_TO_SPLIT, _MIN_TEXTS_TO_SPLIT = 100, 5


@dataclass(frozen=True, slots=True)
class TrainingData:
    """The annotated Docs, and where a config finds them.

    sentences: How many `train` has.
    """

    train: list[Doc]
    dev: list[Doc]
    train_source: Source
    dev_source: Source
    lang: str
    sentences: int
    relations: list[str]

    @property
    def is_held_out(self) -> bool:
        """Whether `dev` is other text than `train`."""
        return self.train_source != self.dev_source


def prepare_data(
    data: Path, dev: Path | None, format: Format | None, lang: str | None, *, method: str
) -> TrainingData:
    """Read the data, hold some out unless `dev` is given, and say what there is to learn."""
    by_class = method == "tlink_c"
    for path in filter(None, (data, dev)):
        if not (path.is_file() or path.is_dir()):
            raise TriplesError(f"{path}: no such file or folder (training cannot read a pipe)")
    if dev and data.is_dir() and dev != data and dev.resolve().is_relative_to(data.resolve()):
        raise TriplesError(f"{dev} is inside {data}, so it would be trained on; move it out")
    reader = blank_pipeline(lang or OTHER)

    def read(path: Path, purpose: str) -> list[Doc]:
        docs = [
            d for d in read_data(reader, path, format) if is_annotated(d) or (by_class and d.cats)
        ]
        if not any(get_entities(doc) or (by_class and doc.cats) for doc in docs):
            raise TriplesError(f"{path}: there are no entities or triples to {purpose}")
        return docs

    docs = read(data, "learn; annotate some")
    if lang is None:
        lang = guess_language(doc.text for doc in docs)
        say(f"Language: {lang}{' (any other)' * (lang == OTHER)}; if that is wrong, set --lang")
    tokenizer = blank_pipeline(lang).tokenizer
    sentences = {doc: len(split_passages(tokenizer(doc.text), Reading())) for doc in docs}
    train_source = dev_source = Source(data, "all", format)
    train_docs = dev_docs = docs
    if dev:
        dev_docs = read(dev, "check on")
        dev_source = replace(dev_source, path=dev)
        trained_on = {doc.text for doc in docs}
        if shared := sum(doc.text in trained_on for doc in dev_docs):
            say(f"Warning: {shared:,} dev texts are trained on too, which raises the dev scores")
    elif can_split(docs, sum(sentences.values())):
        train_docs, dev_docs = split_off_dev(docs)
        train_source, dev_source = Source(data, "train", format), Source(data, "dev", format)
        say(f"Holding out {len(dev_docs):,} of {len(docs):,} texts as dev data")
    else:
        say("Too little data to hold any out, so all of it is trained on")
    count, relations = sum(sentences[doc] for doc in train_docs), count_relations(train_docs)
    if by_class:
        relations = _count_classes(reader, train_docs, data)
    for line in (
        () if by_class or method == "open_ie_tagger" else describe_labels(train_docs, dev_docs)
    ):
        say(line)
    return TrainingData(
        train_docs, dev_docs, train_source, dev_source, lang, count, sorted(relations)
    )


def _count_classes(nlp: Language, docs: list[Doc], path: Path) -> Counter[str]:
    report = Report()
    classes: Counter[str] = Counter()
    for sentence in link_sentences(nlp, docs, report):
        classes.update(sentence.cats)
    say_report(report)
    if not classes.total():
        raise TriplesError(f"{path}: it has no temporal links; label some as {', '.join(CLASSES)}")
    say(f"Links: {', '.join(f'{label} {count:g}' for label, count in classes.most_common())}")
    return classes


def can_split(docs: list[Doc], sentences: int) -> bool:
    """Whether there is enough to hold some out."""
    if sentences < _MIN_SENTENCES_TO_SPLIT or len({d.text for d in docs}) < _MIN_TEXTS_TO_SPLIT:
        return False
    has_relations = [bool(count_relations(side)) for side in split_off_dev(docs)]
    return all(has_relations) or not any(has_relations)
