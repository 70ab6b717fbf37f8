"""How the time of a pipeline grows with the length of one text."""

import time
from pathlib import Path
from typing import Any

import spacy

from spacy_triples import formats
from spacy_triples.errors import Report
from spacy_triples.openie.retrieval import Library


def growth(data: Path, models: list[str], article: int = 5000, book: int = 250_000) -> None:
    """Time a sentence, an article and a book, all made of the texts of DATA."""
    texts = [doc.text for doc in formats.read(data, report=Report())]
    whole = "\n\n".join(texts)
    whole *= book // len(whole) + 1
    for model in models:
        nlp, cells = spacy.load(model), []
        _run(nlp, whole[:1000])
        for text in (texts[0], whole[:article], whole[:book]):
            started = time.process_time()
            _run(nlp, text)
            cells.append(f"{len(text):,} characters {time.process_time() - started:.3f} s")
        print(model, *cells, sep="; ", flush=True)


def _run(nlp: Any, text: str) -> None:
    if "answer_reader" in nlp.pipe_names:
        question = f"Who {' '.join(text.split()[1:8])}?"
        nlp.get_pipe("answer_reader").read(question, Library([("", text)]).search(question))
    else:
        nlp(text)
