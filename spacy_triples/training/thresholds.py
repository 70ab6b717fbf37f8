"""Choosing the lowest score of each relation on dev data."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..scoring.matching import compare
from .evaluate import predict

_GRID = np.arange(10, 91, 5) / 100
_DEFAULT = 0.5
# Fewer gold triples than this say more about chance than about a threshold.
MIN_GOLD = 50

# A triple's score, and whether it is right.
type Outcome = tuple[float, bool]


def fit_thresholds(nlp: Language, dev: Sequence[Doc]) -> dict[str, float]:
    """Give each relation with enough gold triples its own threshold, and the rest a shared one.

    RETURNS: The thresholds that were set; none if the dev data is too small.
    """
    fitted: dict[str, float] = {}
    pipe: Any
    for name, pipe in nlp.pipeline:
        if not hasattr(pipe, "set_fitted_thresholds"):
            continue
        setting, pipe.threshold = pipe.threshold, float(_GRID[0])
        try:
            comparisons = compare(predict(nlp, dev), source=name, symmetric=pipe.symmetric)
        finally:
            pipe.threshold = setting
        outcomes: dict[str, list[Outcome]] = defaultdict(list)
        gold: Counter[str] = Counter()
        for found, expected in (comparison.sides["strict"] for comparison in comparisons):
            gold.update(key[0] for key in expected)
            for key, triple in found.items():
                outcomes[key[0]].append((triple.score, key in expected))
        taught = [r for r in pipe.labels if gold[r] or r not in pipe.inherited_labels]
        if gold.total() >= MIN_GOLD:
            shared = best_threshold([o for r in taught for o in outcomes[r]], gold.total())
            own = {r: best_threshold(outcomes[r], gold[r]) for r in taught if gold[r] >= MIN_GOLD}
            pipe.set_fitted_thresholds(dict.fromkeys(taught, shared) | own)
            fitted |= dict.fromkeys(taught, shared) | own
    return fitted


def best_threshold(outcomes: Sequence[Outcome], gold: int) -> float:
    """Where F1 is highest, averaged with its neighbours; of equals, the nearest to a half."""
    scores, right = np.array(outcomes, dtype=float).reshape(-1, 2).T
    passed = scores >= _GRID[:, None]
    f1 = 2 * (passed @ right) / (passed.sum(axis=1) + gold)
    smooth = np.convolve(np.pad(f1, 1, mode="edge"), np.ones(3) / 3, mode="valid")
    return float(_GRID[np.argmax(smooth - 1e-6 * abs(_GRID - _DEFAULT))])
