"""Convert a fetched corpus to DocBins."""

import random
import sys
from itertools import chain

import typer

from spacy_triples.annotation.records import other_keys
from spacy_triples.cli._shared import blank_pipeline, read_data
from spacy_triples.errors import TriplesError
from spacy_triples.formats.annotations import write_docs
from spacy_triples.training.corpus import split_off_dev

from .corpora import get_corpus


def main(name: str) -> None:
    """Write train.spacy, dev.spacy and test.spacy."""
    corpus = get_corpus(name)
    nlp = blank_pipeline(corpus.lang)
    try:
        parts = {part: list(read_data(nlp, corpus.raw(part))) for part in corpus.files}
        for part, paths in corpus.parts.items():
            read = (read_data(nlp, corpus.fetched / path, timeml=corpus.fetched) for path in paths)
            parts[part] = list(chain.from_iterable(read))
    except TriplesError as error:
        sys.exit(f"Error: {error}")
    for part, ids in corpus.documents.items():
        parts[part] = [doc for doc in parts["train"] if other_keys(doc)["id"] in ids]
        parts["train"] = [doc for doc in parts["train"] if other_keys(doc)["id"] not in ids]
    for part, size in (("test", corpus.test_sample), ("dev", corpus.dev_sample)):
        if size:
            parts[part] = random.Random(0).sample(parts["train"], size)
        if size or (part == "test" and corpus.train_holds_test):
            held = {doc.text for doc in parts[part]}
            parts["train"] = [doc for doc in parts["train"] if doc.text not in held]
    if "dev" not in parts:
        parts["train"], parts["dev"] = split_off_dev(parts["train"])
    for part, docs in parts.items():
        write_docs(docs, corpus.converted(part))


if __name__ == "__main__":
    typer.run(main)
