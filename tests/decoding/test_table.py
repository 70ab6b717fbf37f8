import numpy as np
import pytest

from spacy_triples.decoding.calibration import Calibration
from spacy_triples.decoding.table import Extraction, Rules

SPANS = np.array([[0, 1], [0, 2], [4, 5]])
TYPE_PROBS = np.array([[0.6, 0.1], [0.9, 0.1], [0.1, 0.8]])


def decode(
    cells, *, nested=True, symmetric=False, allowed=True, windows=([0, 1, 2],), **other_rules
):
    probs = np.zeros((3, 3, 1))
    for cell, prob in cells.items():
        probs[cell] = prob
    rules = Rules(
        np.array([0.5]),
        np.full((2, 2, 1), allowed),
        np.array([symmetric]),
        np.full((2, 2), nested),
        **{"sure": 0.5, "is_late": False, "calibration": Calibration()} | other_rules,
    )
    found = Extraction()
    for window in windows:
        found.add_passage(SPANS[window], TYPE_PROBS[window], probs[window][:, window], rules)
    found.settle_entities(rules)
    entities, facts = found.entities, found.facts
    return len(entities), {(f.subject[:2], f.object[:2]): prob for f, prob in facts.items()}


def test_the_likelier_span_wins_unless_entities_nest():
    cells = {(0, 2): 0.75, (1, 2): 0.5, (2, 1): 0.25}
    assert decode(cells) == (3, {((0, 1), (4, 5)): 0.75, ((0, 2), (4, 5)): 0.5})
    assert decode(cells, nested=False) == (2, {((0, 2), (4, 5)): 0.5})


def test_windows_that_disagree_give_one_entity():
    found = decode({(0, 2): 0.75, (1, 2): 0.5}, nested=False, windows=([0, 2], [1, 2]))
    assert found == (2, {((0, 2), (4, 5)): 0.5})


def test_a_symmetric_relation_is_given_once_in_text_order():
    assert decode({(2, 1): 1.0, (1, 2): 0.25}, symmetric=True)[1] == {((0, 2), (4, 5)): 0.625}


def test_unseen_type_pairs_are_refused():
    assert decode({(0, 2): 1.0}, allowed=False)[1] == {}


def test_an_unsure_entity_needs_a_triple_and_may_not_nest():
    late = {"is_late": True, "sure": 0.85}
    assert decode({}, **late) == (1, {})
    assert decode({(1, 2): 0.55}, **late) == (1, {})
    score = pytest.approx((0.9 * 0.8) ** 0.5)
    assert decode({(1, 2): 1.0, (0, 2): 1.0}, **late) == (2, {((0, 2), (4, 5)): score})


def test_scores_are_calibrated():
    found = decode({(1, 2): 0.75}, calibration=Calibration(2.0, 0.0))
    assert found[1] == {((0, 2), (4, 5)): pytest.approx(0.9)}
