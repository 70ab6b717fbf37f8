import pytest

from spacy_triples import doc_to_record, record_to_doc
from spacy_triples.errors import TriplesError
from spacy_triples.training.batcher import make_batcher
from spacy_triples.training.corpus import make_examples, split_off_dev
from spacy_triples.training.recipe import schedule
from tests.samples import facts


def test_dev_is_a_tenth_whatever_the_order_and_shares_no_text(blank):
    docs = [record_to_doc(blank, {"text": f"text {n % 50}", "triples": []}) for n in range(100)]
    train, dev = split_off_dev(docs)
    assert (len(train), len(dev)) == (90, 10)
    assert not {doc.text for doc in train} & {doc.text for doc in dev}
    assert split_off_dev(docs[::-1])[1] == dev[::-1]
    with pytest.raises(TriplesError, match="at least two"):
        split_off_dev(docs[:1])


def test_batches_hold_everything_once_by_length_in_pieces(untrained):
    texts = ["ccc", "a", "eeeee", "dddd", "b b"]
    docs = [record_to_doc(untrained, {"text": text, "triples": []}) for text in texts]
    examples = list(make_examples(untrained, docs))
    batches = [[example.text for example in batch] for batch in make_batcher(size=2)(examples)]
    assert sorted(batches) == [["a", "b b"], ["ccc", "dddd"], ["eeeee"]]


def test_sentences_of_one_document_stay_together(blank):
    records = ({"text": f"text {n}", "doc_id": n // 5, "triples": []} for n in range(100))
    _, dev = split_off_dev([record_to_doc(blank, record) for record in records])
    assert (len(dev), len({doc_to_record(doc)["doc_id"] for doc in dev})) == (10, 2)


def test_a_document_is_batched_sentence_by_sentence(untrained):
    text = "Ada joined Acme. Nothing happened.\n\nEve  married Bob."
    triples = [["Ada", "works_for", "Acme"], ["Eve", "spouse_of", "Bob"]]
    records = [{"text": text, "triples": triples}, {"text": "Not annotated."}, {"text": ""}]
    docs = [record_to_doc(untrained, record) for record in records]
    (batch,) = make_batcher()(make_examples(untrained, docs))
    assert sorted(facts(example.reference) for example in batch) == [
        [],
        *([(*t,)] for t in triples),
    ]
    assert len(list(make_batcher(max_pieces=1)(make_examples(untrained, docs)))) == 3
    untrained.add_pipe("ner")
    (batch,) = make_batcher()(make_examples(untrained, docs))
    assert text in [example.text for example in batch]


@pytest.mark.parametrize("steps", [1, 51, 403, 6000])
def test_the_last_step_is_evaluated(steps):
    settings = schedule(steps)
    assert settings["max_steps"] % settings["eval_frequency"] == 0
    assert steps - 10 < settings["max_steps"] <= steps
