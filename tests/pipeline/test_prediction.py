from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy

from spacy_triples import Triple, doc_to_record
from spacy_triples.errors import TriplesError
from tests.samples import facts

ADA = ("Ada", "works_for", "Acme")


def test_it_learns_nested_shared_and_repeated_arguments(nlp, gold):
    for doc in gold:
        found = nlp(doc.text)
        assert facts(found) == facts(doc)
        assert doc_to_record(found)["entities"] == doc_to_record(doc)["entities"]
    assert [ent.text for ent in found.ents] == ["Ada", "York Council"]
    assert {triple.source for triple in found._.triples} == {"epre"}


def test_alone_in_a_batch_or_in_a_document(nlp, gold):
    texts = [doc.text for doc in gold]
    alone = [facts(nlp(text)) for text in texts]
    assert [facts(doc) for doc in nlp.pipe(["", *texts, " "])] == [[], *alone, []]
    wrapped = " ".join(texts * 40).replace(" joined", "\r\n  joined")
    assert facts(nlp(wrapped)) == [fact for found in alone for fact in found] * 40


@pytest.mark.parametrize(
    "noise",
    ["", "   \n\t", "x" * 10_000, "😀👩‍🔬", "[SEP] [CLS]", "\u200b\x00", "word " * 3000],
    ids=lambda noise: repr(noise[:8]),
)
def test_odd_text_is_kept_and_read_to_the_end(nlp, noise):
    assert nlp(noise).text == noise
    doc = nlp(f"{noise}\n\nAda joined Acme.")
    assert facts(doc)[-1] == ADA
    assert doc._.triples[-1].object.end_char == len(doc.text) - 1


def test_running_twice_changes_nothing_and_keeps_the_work_of_others(nlp):
    doc = nlp.make_doc("Ada joined Acme.")
    doc.ents = [doc.char_span(4, 10, "VERB")]
    doc._.triples = [Triple(doc[1:2], "mine", doc[2:3], source="other")]
    once = doc_to_record(nlp(doc))
    assert doc_to_record(nlp(doc)) == once
    assert facts(doc) == [ADA, ("joined", "mine", "Acme")]
    assert [ent.label_ for ent in doc.ents] == ["VERB"]


def test_no_encoder_output_stays_on_the_doc(nlp):
    assert not [key for key in nlp("Ada joined Acme.").user_data if "trf_data" in key]


def test_a_missing_transformer_is_an_error(nlp):
    with nlp.select_pipes(disable=["transformer"]), pytest.raises(TriplesError, match="no output"):
        nlp("Ada joined Acme.")


def test_threads_and_processes_agree(nlp, gold):
    texts = [doc.text for doc in gold] * 3
    expected = [doc_to_record(nlp(text)) for text in texts]
    with ThreadPoolExecutor(4) as pool:
        assert list(map(doc_to_record, pool.map(nlp, texts))) == expected
    assert list(map(doc_to_record, nlp.pipe(texts, n_process=2, batch_size=1))) == expected


def test_thresholds_are_settings(trained_path):
    lax = spacy.load(trained_path, config={"components.epre.threshold": 1e-30})
    assert set(facts(lax("Ada joined Acme."))) == {ADA, ("Ada", "founded", "Acme")}
    with pytest.raises(TriplesError, match="between 0 and 1"):
        spacy.load(trained_path, config={"components.epre.entity_threshold": 1.0})


def test_records_stay_right_after_merging_tokens(nlp):
    doc = nlp("Ada leads York Council. Ada joined Acme.")
    before = doc_to_record(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    after = doc_to_record(doc)
    assert after["entities"][-2:] == before["entities"][-2:]
    assert after["triples"][-1] == before["triples"][-1]
