"""Calibrating scores on dev data, and choosing the lowest score of each relation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import logger

from ..decoding.calibration import Calibration, Outcome, fit_calibration, fit_shift
from ..scoring.matching import Comparison, compare, main_matching
from ..scoring.reliability import judge
from .evaluate import predict

_DEFAULT = 0.5
_LOWEST_RAW_SCORE = _LOWEST_THRESHOLD = 0.05
# Fewer gold triples than this say more about chance than about a threshold.
MIN_GOLD = 50


def fit_thresholds(nlp: Language, dev: Sequence[Doc]) -> dict[str, float]:
    """Calibrate each extractor, and set its thresholds on the calibrated scores.

    RETURNS: The thresholds that were set; none if the dev data is too small.
    """
    fitted: dict[str, float] = {}
    pipe: Any
    for name, pipe in nlp.pipeline:
        if not hasattr(pipe, "set_fitted_thresholds"):
            continue
        comparisons = _compare_raw(nlp, name, dev)
        matching = main_matching(comparisons)
        gold = Counter(key[0] for c in comparisons for key in c.sides[matching].gold)
        if gold.total() < MIN_GOLD:
            continue
        taught = [r for r in pipe.labels if gold[r] or r not in pipe.inherited_labels]
        judged = [(t, is_right) for t, is_right in judge(comparisons) if t.relation in taught]
        pipe.calibration = fit_calibration([(t.score, is_right) for t, is_right in judged])
        scores = pipe.calibration(np.array([triple.score for triple, _ in judged]))
        outcomes: dict[str, list[Outcome]] = defaultdict(list)
        for score, (triple, is_right) in zip(scores, judged, strict=True):
            outcomes[triple.relation].append((score, is_right))
        shared = shared_threshold([o for r in taught for o in outcomes[r]], gold.total())
        # Below this lie triples that the fit never saw.
        floor = max(float(pipe.calibration(np.array(_LOWEST_RAW_SCORE))), _LOWEST_THRESHOLD)
        own = {r: float(fit_shift(outcomes[r]).inverse()(np.array(shared))) for r in taught}
        chosen = {r: round(min(max(own[r], floor), 1 - _LOWEST_THRESHOLD), 2) for r in taught}
        pipe.set_fitted_thresholds(chosen)
        fitted |= chosen
        if pipe.threshold:
            logger.warning(
                "%s: its threshold of %s overrides the fitted ones", name, pipe.threshold
            )
    return fitted


def _compare_raw(nlp: Language, name: str, dev: Sequence[Doc]) -> list[Comparison]:
    """With uncalibrated scores, and far more triples than any threshold would let through."""
    pipe: Any = nlp.get_pipe(name)
    settings = pipe.threshold, pipe.calibration
    pipe.threshold, pipe.calibration = _LOWEST_RAW_SCORE, Calibration()
    try:
        return compare(predict(nlp, dev), source=name, symmetric=pipe.symmetric)
    finally:
        pipe.threshold, pipe.calibration = settings


def shared_threshold(outcomes: Sequence[Outcome], gold: int) -> float:
    """Half the best F1: a triple raises F1 if it is right more often than that.

    The score at which F1 peaks on dev would move far more with chance.
    """
    right = np.cumsum([is_right for _, is_right in sorted(outcomes, key=lambda o: -o[0])])
    return float((right / (np.arange(len(right)) + 1 + gold)).max(initial=0)) or _DEFAULT
