"""Scoring a pipeline on annotated Docs."""

from collections.abc import Collection, Sequence

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from tqdm import tqdm

from ..annotation.storage import is_annotated
from ..errors import TriplesError
from ..scoring.matching import Comparison, compare


def predict(nlp: Language, docs: Sequence[Doc]) -> list[Example]:
    """Run the pipeline on the raw text of each Doc, and pair the result with it."""
    predicted = nlp.pipe(doc.text for doc in docs)
    shown = tqdm(predicted, "Predicting", len(docs), unit="doc", disable=None, leave=False)
    return [Example(found, doc) for found, doc in zip(shown, docs, strict=True)]


def annotated(docs: Sequence[Doc]) -> list[Doc]:
    """The Docs that can be scored."""
    if not (kept := list(filter(is_annotated, docs))):
        raise TriplesError("the data has no annotated text, so there is nothing to score")
    return kept


def compare_pipeline(
    nlp: Language, docs: Sequence[Doc], symmetric: Collection[str] = ()
) -> list[Comparison]:
    """What the pipeline finds in each annotated Doc, beside the gold."""

    def labels(attribute: str) -> set[str]:
        return {label for _, pipe in nlp.pipeline for label in getattr(pipe, attribute, ())}

    return compare(
        predict(nlp, annotated(docs)),
        symmetric=labels("symmetric").union(symmetric),
        optional=labels("inherited_labels"),
    )
