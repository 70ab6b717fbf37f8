from itertools import pairwise, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_triples.decoding.bio import Tagged, decode_spans, encode_spans
from spacy_triples.decoding.pairing import pair_up
from spacy_triples.layers.taggers import TagChain


def spans_of(path):
    spans = []
    for at, tag in enumerate(path):
        if tag % 2:
            spans.append([at, at, tag // 2])
        elif tag:
            spans[-1][1] = at
    return list(map(tuple, spans))


def is_legal(path):
    return all(b % 2 or not b or a in (b, b - 1) for a, b in pairwise((0, *path)))


@given(st.integers(0, 10**6), st.lists(st.integers(1, 4), min_size=1, max_size=2))
def test_spans_and_their_chances_agree_with_the_crf_on_all_legal_paths(seed, lengths):
    torch.manual_seed(seed)
    chain = TagChain(labels=2, crf=True).requires_grad_(False)
    for weights in chain.parameters():
        weights.normal_()
    emissions = 2 * torch.randn(len(lengths), max(lengths), 5)
    found = decode_spans(emissions.numpy(), np.array(lengths), chain.transitions().numpy())
    for own, length, spans in zip(emissions, lengths, found, strict=True):
        paths = list(filter(is_legal, product(range(5), repeat=length)))
        repeated = own[:length].expand(len(paths), -1, -1)
        mask = torch.ones(len(paths), length, dtype=torch.bool)
        chances = chain.crf(repeated, torch.tensor(paths), mask, reduction="none").softmax(dim=0)
        assert [span[:3] for span in spans] == spans_of(paths[chances.argmax()])
        for span in spans:
            has_it = torch.tensor([span[:3] in spans_of(path) for path in paths])
            assert span.prob == pytest.approx(float(chances[has_it].sum()), abs=1e-4)


def test_the_longer_of_overlapping_spans_is_tagged_and_the_other_counted():
    tags, lost = encode_spans([Tagged(1, 1, 0), Tagged(1, 2, 1), Tagged(3, 3, 1)] * 2, 5)
    assert (tags.tolist(), lost) == ([0, 3, 4, 3, 0], 1)


@pytest.mark.parametrize(
    ("rule", "subjects", "objects", "pairs"),
    [
        ("all", [0, 2], [5, 7], [(0, 5), (0, 7), (2, 5), (2, 7)]),
        ("order", [0, 2], [5, 7], [(0, 5), (2, 7)]),
        ("order", [0, 9], [2, 3, 8], [(0, 2), (0, 3), (9, 8)]),
        ("nearest", [0, 2], [5, 7], [(0, 5), (2, 5), (2, 7)]),
        ("nearest", [4], [0, 9], [(4, 0), (4, 9)]),
        ("nearest", [], [0], []),
    ],
)
def test_pairing(rule, subjects, objects, pairs):
    spans = [Tagged(at, at, role) for role, side in enumerate((subjects, objects)) for at in side]
    assert [(a.first, b.first) for a, b in pair_up(spans, rule)] == pairs
