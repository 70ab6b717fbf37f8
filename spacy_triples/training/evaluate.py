"""Scoring a pipeline on annotated Docs."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from tqdm import tqdm

from ..annotation.storage import has_triples_set
from ..errors import TriplesError
from ..scoring.report import full_scores


def predict(nlp: Language, docs: Sequence[Doc]) -> list[Example]:
    """Run the pipeline on the raw text of each Doc, and pair the result with it."""
    predicted = nlp.pipe(doc.text for doc in docs)
    shown = tqdm(predicted, "Predicting", len(docs), unit="doc", disable=None, leave=False)
    return [Example(found, doc) for found, doc in zip(shown, docs, strict=True)]


def evaluate(nlp: Language, docs: Sequence[Doc]) -> dict[str, Any]:
    """All scores of the triples that the pipeline finds."""
    annotated = [doc for doc in docs if has_triples_set(doc)]
    if not annotated:
        raise TriplesError('the data has no text with "triples", so there is nothing to score')
    symmetric = {label for _, pipe in nlp.pipeline for label in getattr(pipe, "symmetric", ())}
    return full_scores(predict(nlp, annotated), symmetric=symmetric)
