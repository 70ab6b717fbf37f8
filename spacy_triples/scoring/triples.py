"""Micro-averaged scores of triples, against all gold triples."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example
from spacy.util import registry

from .matching import MATCHINGS, Comparison, Sides, compare

OVERALL = (*MATCHINGS, "entities")


@registry.scorers("spacy_triples.triples_scorer.v1")
def make_triples_scorer(prefix: str = "triples") -> Callable[..., dict[str, Any]]:
    """prefix: Starts each score's name. Two extractors in one pipeline need different ones."""
    return partial(_score_with_prefix, prefix)


def _score_with_prefix(prefix: str, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
    scores = score_triples(compare(examples, **options))
    flat = {f"{prefix}_per_relation": scores.pop("per_relation")}
    for name, score in scores.items():
        flat |= {f"{prefix}_{name}_{part}": score[part] for part in "prf"}
    return flat


def score_triples(comparisons: Sequence[Comparison]) -> dict[str, Any]:
    """Scores for each matching, for entities, and (strict) per relation."""
    overall = {name: summarize(c.sides[name] for c in comparisons) for name in OVERALL}
    return overall | {"per_relation": score_by(comparisons, "strict", lambda _, key: key[0])}


def score_by(
    comparisons: Iterable[Comparison], name: str, classify: Callable[[Comparison, Any], str]
) -> dict[str, dict[str, float]]:
    """Scores for each class that the keys of one kind of Sides fall into."""
    totals: dict[str, PRFScore] = defaultdict(PRFScore)
    for comparison in comparisons:
        found, gold = comparison.sides[name]
        for key in found.keys() | gold.keys():
            totals[classify(comparison, key)].score_set({key} & found.keys(), {key} & gold.keys())
    return {label: _summary(totals[label]) for label in sorted(totals)}


def summarize(sides: Iterable[Sides]) -> dict[str, float]:
    """Precision, recall, F1 and the number of gold items."""
    total = PRFScore()
    for found, gold in sides:
        total.score_set(set(found), set(gold))
    return _summary(total)


def _summary(score: PRFScore) -> dict[str, float]:
    return {**score.to_dict(), "gold": score.tp + score.fn}
