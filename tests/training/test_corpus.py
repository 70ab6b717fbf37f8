import pytest

from spacy_triples import record_to_doc
from spacy_triples.errors import TriplesError
from spacy_triples.training.batcher import make_batcher, measured
from spacy_triples.training.corpus import make_examples, split_off_dev
from spacy_triples.training.recipe import schedule


def test_dev_is_a_tenth_whatever_the_order_and_shares_no_text(blank):
    docs = [record_to_doc(blank, {"text": f"text {n % 50}", "triples": []}) for n in range(100)]
    train, dev = split_off_dev(docs)
    assert (len(train), len(dev)) == (90, 10)
    assert not {doc.text for doc in train} & {doc.text for doc in dev}
    assert split_off_dev(docs[::-1])[1] == dev[::-1]
    with pytest.raises(TriplesError, match="at least two"):
        split_off_dev(docs[:1])


def test_batches_hold_everything_once_by_length_in_pieces(untrained):
    docs = map(untrained.make_doc, ["ccc", "a", "eeeee", "dddd", "b b"])
    examples = [measured(untrained, example) for example in make_examples(untrained, docs)]
    batches = [[example.text for example in batch] for batch in make_batcher(size=2)(examples)]
    assert sorted(batches) == [["a", "b b"], ["ccc", "dddd"], ["eeeee"]]


@pytest.mark.parametrize("steps", [1, 51, 403, 6000])
def test_the_last_step_is_evaluated(steps):
    settings = schedule(steps)
    assert settings["max_steps"] % settings["eval_frequency"] == 0
    assert steps - 8 < settings["max_steps"] <= steps
