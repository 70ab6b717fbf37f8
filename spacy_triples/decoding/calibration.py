"""From a model's raw confidence to the chance that a triple is right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

# A triple's score, and whether it is right.
type Outcome = tuple[float, bool]

_NEWTON_STEPS = 50
_MARGIN = 1e-7
_SHIFTS = np.linspace(-3, 3, 61)
# It takes some thirty doubtful triples to move a shift half of the way.
_SHIFT_PULL = 8


class Calibration(NamedTuple):
    """A line through the log-odds of a score (Platt scaling). The default changes nothing."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, scores: NDArray[np.floating]) -> NDArray[np.floating]:
        if self == Calibration():
            return scores
        return _sigmoid(self.slope * _logit(scores) + self.intercept)

    def inverse(self) -> Calibration:
        """From calibrated scores back to raw ones."""
        return Calibration(1 / self.slope, -self.intercept / self.slope)


def fit_calibration(outcomes: Sequence[Outcome]) -> Calibration:
    """The likeliest line, with a weak pull towards no change.

    The pull keeps the line finite where every triple is right.
    """
    scores, right = np.array(outcomes, dtype=float).reshape(-1, 2).T
    inputs = np.column_stack([_logit(scores), np.ones_like(scores)])
    line = unchanged = np.array(Calibration())

    def cost(line: NDArray[np.float64]) -> float:
        return _misfit(inputs @ line, right) + np.square(line - unchanged).sum() / 2

    for _ in range(_NEWTON_STEPS):
        probs = _sigmoid(inputs @ line)
        curvature = inputs.T * (probs * (1 - probs)) @ inputs + np.eye(2)
        step = np.linalg.solve(curvature, inputs.T @ (probs - right) + line - unchanged)
        # A whole step overshoots where the model is sure and wrong.
        line = min((line - step / 2**halvings for halvings in range(12)), key=cost)
    # A falling line would turn the ranking round, which only chance can suggest.
    return Calibration(*line.tolist()) if line[0] > 0 else Calibration()


def fit_shift(outcomes: Sequence[Outcome]) -> Calibration:
    """Only the intercept, pulled strongly towards no change: for the few triples of one label."""
    scores, right = np.array(outcomes, dtype=float).reshape(-1, 2).T
    logits = _logit(scores)
    best = min(
        _SHIFTS, key=lambda shift: _misfit(logits + shift, right) + _SHIFT_PULL * shift**2 / 2
    )
    return Calibration(1.0, float(best))


def _misfit(logits: NDArray[np.floating], right: NDArray[np.floating]) -> float:
    return (np.logaddexp(0, logits) - right * logits).sum()


def _logit(probs: ArrayLike) -> NDArray[np.floating]:
    probs = np.clip(np.asarray(probs, dtype=float), _MARGIN, 1 - _MARGIN)
    return np.log(probs / (1 - probs))


def _sigmoid(logits: NDArray[np.floating]) -> NDArray[np.floating]:
    return np.exp(-np.logaddexp(0, -logits))
