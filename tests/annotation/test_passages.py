import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_triples.annotation.passages import WINDOWS, Reading, split_passages
from spacy_triples.cli._shared import blank_pipeline


def texts(doc, cross_sentence=False):
    passages = split_passages(doc, Reading(cross_sentence))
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
        ["Ann lives in Newton, Mass.", "Bob met Troy, N.Y. Mayor Ray."],
        ["Ann Lee works at Acme\n", "Bob works at the\nBank of York\n", "Eve\nRay left."],
        ["Ann Lee has long worked for the firm of Acme\nFoods in York."],
        ["Ada joined Acme.", "eBay hired Bob."],
    ],
)
def test_sentences(blank, sentences):
    assert texts(blank(" ".join(sentences))) == [sentence.strip() for sentence in sentences]


@pytest.mark.parametrize(
    "sentences",
    [
        ["铅的限量是0.5mg/kg。", "pH值为7！", "他说：“好。”", "真的？！"],
        ["该标准由U.S.A的FDA发布（见附图1）。", "2004年生效。"],
        ["《你好！李焕英》不是J.K.罗琳写的。", "- 第二条。"],
    ],
)
def test_chinese_sentences(sentences):
    for nlp in (blank_pipeline("zh"), spacy.blank("zh")):
        assert texts(nlp("".join(sentences))) == sentences


def test_given_sentences_and_whole_texts(blank):
    doc = Doc(blank.vocab, words=["a", "b", "c"], sent_starts=[True, False, True])
    assert texts(doc) == ["a b", "c"]
    assert texts(doc, cross_sentence=True) == ["a b c"]


def test_invisible_tokens_are_in_no_passage(blank):
    (passage,) = split_passages(blank(" a \u200b \n b \ufffd"), Reading())
    assert len(passage.tokens) == 2


def test_an_abbreviation_cut_from_its_stop_ends_no_sentence(blank):
    doc = Doc(blank.vocab, ["U.S", ".", "Steel", "won"], [False, True, True, False])
    assert texts(doc) == ["U.S. Steel won"]


@given(st.integers(1, 700), st.sampled_from(WINDOWS))
def test_tokens_within_the_overlap_always_share_a_window(blank, length, window):
    passages = split_passages(Doc(blank.vocab, words=["a"] * length), Reading(window=window))
    assert all(len(passage.tokens) <= window for passage in passages)
    for first in range(length):
        last = min(first + window * 3 // 8, length - 1)
        assert any(p.tokens[0] <= first and last <= p.tokens[-1] for p in passages)
