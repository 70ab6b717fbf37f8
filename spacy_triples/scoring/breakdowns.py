"""Scores broken down as in the EPRE paper, and how sure the overall ones are."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .matching import Comparison, Sides
from .reliability import reliability
from .triples import OVERALL, score_by, score_triples, summarize

_MANY = 5
_RESAMPLES = 1000


def full_scores(comparisons: Sequence[Comparison]) -> dict[str, Any]:
    """`score_triples`, with intervals and all breakdowns."""
    return score_triples(comparisons) | {
        "intervals": {name: interval([c.sides[name] for c in comparisons]) for name in OVERALL},
        "by_overlap": _by_text(comparisons, "strict", _overlap),
        "by_triples": _by_text(comparisons, "strict", _number),
        "per_type": score_by(comparisons, "entities", lambda _, key: key[2]),
        "by_density": _by_text(comparisons, "entities", _density),
        "by_length": score_by(comparisons, "entities", _length),
        "by_role": score_by(comparisons, "entities", _Roles()),
        "reliability": reliability(comparisons),
    }


def interval(texts: Sequence[Sides]) -> list[float]:
    """The middle 95% of F1 over texts drawn with replacement: a percentile bootstrap."""
    # Texts with equal counts are interchangeable, so a draw costs little however many there are.
    kinds, sizes = np.unique([sides.counts() for sides in texts], axis=0, return_counts=True)
    draws = np.random.default_rng(0).multinomial(len(texts), sizes / len(texts), _RESAMPLES)
    right, found, gold = (draws @ kinds).T
    return np.percentile(2 * right / np.maximum(found + gold, 1), (2.5, 97.5)).tolist()


def _by_text(
    comparisons: Sequence[Comparison], name: str, classify: Callable[[Comparison], str]
) -> dict[str, dict[str, float]]:
    groups = defaultdict(list)
    for comparison in comparisons:
        if comparison.sides[name].gold:
            groups[classify(comparison)].append(comparison.sides[name])
    return {label: summarize(groups[label]) for label in sorted(groups)}


def _overlap(comparison: Comparison) -> str:
    pairs = [frozenset(key[1:]) for key in comparison.sides["boundaries"].gold]
    if len(set(pairs)) < len(pairs):
        return "shared pair"
    return "shared entity" if len(frozenset().union(*pairs)) < sum(map(len, pairs)) else "none"


def _number(comparison: Comparison) -> str:
    count = len(comparison.sides["strict"].gold)
    return f"{_MANY} or more" if count >= _MANY else str(count)


def _density(comparison: Comparison) -> str:
    share = len(comparison.sides["entities"].gold) / len(comparison.example.reference)
    return "high, from 10%" if share >= 0.1 else "medium" if share >= 0.05 else "low, under 5%"


def _length(comparison: Comparison, key: Any) -> str:
    found, gold = comparison.sides["entities"]
    return "one word" if len((gold.get(key) or found[key]).text.split()) == 1 else "several words"


class _Roles:
    """Classes a gold entity by the gold triples, and any other by the found ones."""

    _comparison: Comparison | None = None

    def __call__(self, comparison: Comparison, key: Any) -> str:
        if comparison is not self._comparison:
            self._comparison = comparison
            sides = comparison.sides["strict"]
            self._arguments = [{part for triple in side for part in triple[1:]} for side in sides]
        is_gold = key in comparison.sides["entities"].gold
        return "in a triple" if key in self._arguments[is_gold] else "in no triple"
