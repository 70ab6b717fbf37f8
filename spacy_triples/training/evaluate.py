"""Scoring a pipeline on annotated Docs."""

import time
from collections import deque
from collections.abc import Collection, Sequence

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from tqdm import tqdm

from ..annotation.storage import is_annotated
from ..errors import TriplesError
from ..scoring.assessment import Assessment, assess_triples
from ..scoring.matching import Comparison, compare, main_matching
from ..scoring.triples import score_triples
from .corpus import own_judge

_TIMED_TEXTS = 256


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
    return compare(
        predict(nlp, annotated(docs)),
        symmetric=label_set(nlp, "symmetric").union(symmetric),
        optional=label_set(nlp, "inherited_labels"),
    )


def assess(nlp: Language, docs: Sequence[Doc], symmetric: Collection[str] = ()) -> Assessment:
    """Score a pipeline in the way that suits it."""
    if judge := own_judge(nlp):
        examples = list(judge.pose(nlp, docs))
        answers = nlp.pipe(example.predicted for example in examples)
        found = judge.assess(map(Example, answers, (e.reference for e in examples), strict=True))
        if not found.scores["gold"]:
            raise TriplesError(f"the data has no annotation that {judge.name!r} can be scored on")
        return found
    return assess_triples(compare_pipeline(nlp, docs, symmetric))


def label_set(nlp: Language, attribute: str) -> set[str]:
    """The labels that any component lists under that name."""
    return {label for _, pipe in nlp.pipeline for label in getattr(pipe, attribute, ())}


def score_and_time(nlp: Language, docs: Sequence[Doc]) -> tuple[str, float, float]:
    """The matching that suits the data, the F1 by it, and the seconds per text once warm."""
    comparisons = compare_pipeline(nlp, docs)
    matching = main_matching(comparisons)
    texts, started = [doc.text for doc in docs[:_TIMED_TEXTS]], time.perf_counter()
    deque(nlp.pipe(texts), maxlen=0)
    seconds = (time.perf_counter() - started) / len(texts)
    return matching, score_triples(comparisons)[matching]["f"], seconds
