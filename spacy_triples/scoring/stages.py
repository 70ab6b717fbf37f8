"""Scores of the first stages of the two-stage methods."""

from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example
from spacy.util import registry

from ..annotation.storage import OBJECTS, SUBJECTS, get_span_group, get_triples, has_triples_set
from .matching import place


@registry.scorers("spacy_triples.relations_scorer.v1")
def make_relations_scorer() -> Callable[..., dict[str, Any]]:
    """Micro scores of the relations that `doc.cats` gives a half or more."""
    return _score_relations


@registry.scorers("spacy_triples.arguments_scorer.v1")
def make_arguments_scorer() -> Callable[..., dict[str, Any]]:
    """The F1 of the spans of subjects and of objects, and the mean of the two."""
    return _score_arguments


def _score_relations(
    examples: Iterable[Example], *, labels: Iterable[str], **_: Any
) -> dict[str, Any]:
    score = PRFScore()
    for example in examples:
        if has_triples_set(example.reference):
            found = {label for label in labels if example.predicted.cats.get(label, 0) >= 0.5}
            score.score_set(found, {triple.relation for triple in get_triples(example.reference)})
    return {f"relations_{part}": value for part, value in score.to_dict().items()}


def _score_arguments(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    scores = {SUBJECTS: PRFScore(), OBJECTS: PRFScore()}
    for example in examples:
        triples = get_triples(example.reference)
        for role, key in enumerate(scores) if has_triples_set(example.reference) else ():
            found = set(map(place, get_span_group(example.predicted, key)))
            scores[key].score_set(found, {place(triple.spans[role]) for triple in triples})
    each = {f"{key}_f": score.fscore for key, score in scores.items()}
    return each | {"arguments_f": fmean(each.values())}
