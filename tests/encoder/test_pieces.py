import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_triples.annotation.passages import Reading
from spacy_triples.encoder.pieces import PieceSplitter
from spacy_triples.encoder.pretrained import load_pretrained


@pytest.fixture(scope="module")
def splitter(tiny_encoder):
    return PieceSplitter(load_pretrained(tiny_encoder, {})[1].definition, max_pieces=16)


@given(st.lists(st.text("ab1.😀", min_size=1, max_size=40), max_size=150))
def test_every_word_gets_pieces_within_the_limit(blank, splitter, words):
    doc = blank(" ".join(words))
    pieces = splitter(doc, Reading())
    assert max(map(len, pieces.windows)) <= 16
    assert sum(map(len, pieces.windows)) == len(pieces.owners)
    assert set(pieces.owners.tolist()) - {-1} == set(range(len(doc)))


def test_a_special_token_in_the_text_is_text(blank, splitter):
    pieces = splitter(Doc(blank.vocab, words=["Ada", "[SEP]"]), Reading())
    strings = splitter.strings(np.concatenate(pieces.windows))
    assert strings == ["[CLS]", "Ada", "[", "S", "##E", "##P", "]", "[SEP]"]
