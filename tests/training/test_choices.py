"""What `train` decides from the data."""

import pickle

import pytest
import spacy

from spacy_triples import record_to_doc
from spacy_triples.errors import Report
from spacy_triples.models.labels import survey
from spacy_triples.tokenizers import learn_cuts
from spacy_triples.training import thresholds
from spacy_triples.training.corpus import make_examples
from spacy_triples.training.language import guess_language
from spacy_triples.training.summary import describe_labels


@pytest.mark.parametrize(
    ("texts", "lang"),
    [
        (["Ada joined Acme."] * 200, "en"),
        (["José is the head of Acme in Málaga."], "en"),
        (["Ștefan lucrează la Acme."], "xx"),
        (["Anna werkt sinds vorig jaar bij een groot bedrijf uit het zuiden."] * 30, "xx"),
        (["张三加入了 Acme。"], "zh"),
    ],
)
def test_language(texts, lang):
    assert guess_language(texts) == lang


@pytest.mark.parametrize(
    ("gap", "reading"), [("", (False, 128)), (". So", (True, 128)), (" so" * 200, (False, 256))]
)
def test_the_reading_is_as_wide_as_the_triples_need(blank, gap, reading):
    doc = record_to_doc(blank, {"text": f"Ada sang{gap} Bob", "triples": [["Ada", "r", "Bob"]]})
    examples = list(make_examples(blank, [doc]))
    labels = survey(examples, symmetric=(), cross_sentence=None, earlier=None, report=Report())
    assert (labels["cross_sentence"], labels["window"]) == reading


def test_the_tokenizer_learns_cuts_and_saves_them():
    nlp = spacy.blank("en")
    text = "Corp. won 5µg aX bY cZ 张三加入 Acmes/x"
    places = [(0, 4), (10, 11), (14, 15), (17, 18), (20, 21), (23, 25), (28, 32)]
    doc = record_to_doc(
        nlp, {"text": text, "entities": [{"start": a, "end": b} for a, b in places]}
    )
    assert learn_cuts(nlp, [(nlp(text), doc.ents)])
    saved = pickle.loads(pickle.dumps(spacy.blank("en").from_bytes(nlp.to_bytes())))
    assert all(saved(text).char_span(*place) for place in places)
    assert [token.text for token in saved("newWord 李四 names")] == [
        "new",
        "Word",
        "李",
        "四",
        "names",
    ]
    assert not learn_cuts(nlp, [(nlp(text), doc.ents)])


def test_the_shared_threshold_is_half_the_best_f1():
    assert thresholds.shared_threshold([(0.99, True)] * 9, gold=9) == 0.5
    assert thresholds.shared_threshold([], gold=9) == 0.5
    assert thresholds.shared_threshold([(0.2, False), (0.9, True)], gold=3) == 0.25


def test_a_relation_that_is_often_wrong_gets_a_higher_threshold(trained_path, blank):
    nlp, text = spacy.load(trained_path), "Bob founded and leads Bolt."
    triples = [["Bob", "founded", "Bolt"], ["Bob", "works_for", "Bolt"]]
    dev = [
        record_to_doc(blank, {"text": text, "triples": triples[:n]}) for n in [1] * 50 + [2] * 10
    ]
    fitted = thresholds.fit_thresholds(nlp, dev)
    assert fitted["founded"] <= fitted["spouse_of"] <= fitted["works_for"] != fitted["founded"]


def test_fitted_thresholds_are_saved_and_yield_to_the_setting(trained_path, gold, tmp_path):
    nlp = spacy.load(trained_path)
    assert thresholds.fit_thresholds(nlp, gold) == {}
    assert thresholds.fit_thresholds(nlp, gold * 10).keys() == set(nlp.get_pipe("epre").labels)
    nlp.get_pipe("epre").set_fitted_thresholds({"founded": 0.25})
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).get_pipe("epre").thresholds["founded"] == 0.25
    strict = spacy.load(tmp_path, config={"components.epre.threshold": 0.9})
    assert set(strict.get_pipe("epre").thresholds.values()) == {0.9}


def test_warnings_name_what_cannot_be_learnt(blank):
    first, second, third = (
        record_to_doc(blank, {"text": "a b", "triples": [["a", relation, "b"]]})
        for relation in ("works_for", "Works for", "other")
    )
    said = "\n".join(describe_labels([first] * 5 + [second], [third]))
    assert "carry over to new text: Works for 1\n" in said
    assert "cannot be learnt: other 1" in said
    assert "works_for and Works for are learnt as different" in said
    assert "every text states a relation" in said


def test_scores_are_calibrated_to_how_often_they_are_right(trained_path, blank, tmp_path):
    nlp, text = spacy.load(trained_path), "Ada joined Acme."
    record = {"text": text, "triples": [["Ada", "works_for", "Acme"]]}
    dev = [record_to_doc(blank, r) for r in [record] * 60 + [record | {"triples": []}] * 40]
    thresholds.fit_thresholds(nlp, dev)
    nlp.to_disk(tmp_path)
    (triple,) = spacy.load(tmp_path)(text)._.triples
    assert triple.score == pytest.approx(0.6, abs=0.03)
    nlp.get_pipe("epre").threshold = 0.7
    assert not nlp(text)._.triples
