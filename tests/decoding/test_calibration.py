import numpy as np
import pytest

from spacy_triples.decoding.calibration import Calibration, fit_calibration


@pytest.mark.parametrize("truth", [Calibration(0.3, -1.0), Calibration(2.0, 0.5)])
def test_it_finds_the_line_that_made_the_outcomes(truth):
    random = np.random.default_rng(0)
    scores = random.beta(0.5, 0.2, 20_000).round(4)
    right = random.random(len(scores)) < truth(scores)
    fitted = fit_calibration(list(zip(scores, right, strict=True)))
    assert fitted == pytest.approx(truth, abs=0.1)
    assert fitted.inverse()(fitted(np.array([0.2, 0.9]))) == pytest.approx([0.2, 0.9])


def test_it_stays_finite_and_keeps_the_ranking():
    assert fit_calibration([]) == Calibration()
    assert fit_calibration([(0.1, True), (0.9, False)] * 50) == Calibration()
    low, high = fit_calibration([(0.9, True)] * 50)(np.array([0.1, 0.9]))
    assert low < 0.1 < 0.9 < high < 1
