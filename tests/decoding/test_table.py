import numpy as np

from spacy_triples.decoding.table import Rules, decode_passage

SPANS = np.array([[0, 1], [0, 2], [4, 5]])
TYPE_PROBS = np.array([[0.6, 0.1], [0.9, 0.1], [0.1, 0.8]])


def decode(cells, *, nested=True, symmetric=False, allowed=True):
    probs = np.zeros((3, 3, 1))
    for cell, prob in cells.items():
        probs[cell] = prob
    rules = Rules(0.5, np.full((2, 2, 1), allowed), np.array([symmetric]), np.full((2, 2), nested))
    entities, facts = decode_passage(SPANS, TYPE_PROBS, probs, rules)
    return len(entities), {(f.subject[:2], f.object[:2]): prob for f, prob in facts.items()}


def test_the_likelier_span_wins_unless_entities_nest():
    cells = {(0, 2): 0.75, (1, 2): 0.5, (2, 1): 0.25}
    assert decode(cells) == (3, {((0, 1), (4, 5)): 0.75, ((0, 2), (4, 5)): 0.5})
    assert decode(cells, nested=False) == (2, {((0, 2), (4, 5)): 0.5})


def test_a_symmetric_relation_is_given_once_in_text_order():
    assert decode({(2, 1): 1.0, (1, 2): 0.25}, symmetric=True)[1] == {((0, 2), (4, 5)): 0.625}


def test_unseen_type_pairs_are_refused():
    assert decode({(0, 2): 1.0}, allowed=False)[1] == {}
