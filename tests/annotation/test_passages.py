import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_triples.annotation.passages import MAX_TOKENS, OVERLAP, split_passages


def texts(doc, cross_sentence=False):
    passages = split_passages(doc, cross_sentence=cross_sentence)
    return [doc[int(p.tokens[0]) : int(p.tokens[-1]) + 1].text for p in passages]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Ada joined Acme.", "Did Bob?", "No!"],
        ['She said "Go."', '"Now," he said.'],
        ["Sgt. John F. Lee of the U.S. Army met Dr. May in St. Louis, Mo., today."],
        ["Bob left Acme Inc.", "Eve met Acme Corp. Chairman Ray in Troy, N.Y.", "She left."],
        ["It grew (see Fig. 2).", "(It shrank.)", "Then it ended."],
        ["A title\n\n", "The text is\nhard-wrapped."],
        ["Ada joined Acme.", "eBay hired Bob."],
    ],
)
def test_sentences(blank, sentences):
    assert texts(blank(" ".join(sentences))) == [sentence.strip() for sentence in sentences]


def test_given_sentences_and_whole_texts(blank):
    doc = Doc(blank.vocab, words=["a", "b", "c"], sent_starts=[True, False, True])
    assert texts(doc) == ["a b", "c"]
    assert texts(doc, cross_sentence=True) == ["a b c"]


def test_invisible_tokens_are_in_no_passage(blank):
    (passage,) = split_passages(blank(" a \u200b \n b \ufffd"), cross_sentence=False)
    assert len(passage.tokens) == 2


@given(st.integers(1, 700))
def test_tokens_within_the_overlap_always_share_a_window(blank, length):
    passages = split_passages(Doc(blank.vocab, words=["a"] * length), cross_sentence=False)
    assert all(len(passage.tokens) <= MAX_TOKENS for passage in passages)
    for first in range(length):
        last = min(first + OVERLAP, length - 1)
        assert any(p.tokens[0] <= first and last <= p.tokens[-1] for p in passages)
