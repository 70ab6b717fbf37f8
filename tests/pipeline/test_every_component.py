"""What must hold for every trainable component, in the pipeline of its method."""

import pickle

import pytest
import spacy
from spacy.training.initialize import init_nlp

from spacy_triples import doc_to_record, record_to_doc
from spacy_triples.encoder.model import find_encoders, get_shim
from spacy_triples.torch_shim import ModuleShim
from spacy_triples.training.corpus import make_examples
from spacy_triples.training.optimize import optimize
from tests.samples import facts

METHODS = ["epre", "bio_pair_tagger", "cpie"]
CONFIGS = [*METHODS, *(f"{method}_paper" for method in METHODS)]


def rounded(doc):
    return [
        (*fact, pytest.approx(t.score, abs=2e-3))
        for fact, t in zip(facts(doc), doc._.triples, strict=True)
    ]


@pytest.fixture(scope="module", params=METHODS)
def learnt(request, method_path):
    return spacy.load(method_path(request.param))


def test_it_overfits(learnt, gold):
    # The last text has nested entities, which BIO tags cannot hold.
    for doc in gold[:-1]:
        found = learnt(doc.text)
        assert facts(found) == facts(doc)
        assert [t.subject.label_ for t in found._.triples] == [
            t.subject.label_ for t in doc._.triples
        ]


@pytest.mark.parametrize("name", CONFIGS)
def test_every_parameter_gets_a_gradient(make_config, gold, name):
    nlp = init_nlp(make_config(name=name))
    nlp.update(list(make_examples(nlp, gold)), sgd=False)
    shims = [
        shim
        for _, pipe in nlp.pipeline[:-1]
        for node in pipe.model.walk()
        for shim in node.shims
        if isinstance(shim, ModuleShim)
    ]
    assert len(shims) >= len(nlp.pipeline) - 1
    for shim in shims:
        for key, parameter in shim.module.named_parameters():
            assert key.startswith("pooler") or parameter.grad.abs().sum() > 0, key


@pytest.mark.parametrize("name", METHODS)
def test_text_without_annotation_teaches_nothing(make_config, name):
    nlp = init_nlp(make_config(name=name))

    def loss(*records):
        losses = nlp.update(
            list(make_examples(nlp, [record_to_doc(nlp, r) for r in records])), sgd=False
        )
        return sum(loss for pipe, loss in losses.items() if pipe != "transformer")

    for texts in ([""], [" "], ["", "Ada joined Acme.", "\n"]):
        assert loss(*({"text": text} for text in texts)) == 0
    assert loss({"text": "Ada joined Acme.", "triples": []}) > 0


def test_it_survives_disk_bytes_and_pickle(learnt, tmp_path):
    learnt.to_disk(tmp_path)
    fresh = spacy.util.load_model_from_config(learnt.config).from_bytes(learnt.to_bytes())
    expected = doc_to_record(learnt("Ada joined Acme."))
    for copy in (spacy.load(tmp_path), fresh, pickle.loads(pickle.dumps(learnt))):
        assert doc_to_record(copy("Ada joined Acme.")) == expected


def test_batching_and_running_twice_change_nothing(learnt, gold):
    texts = ["", *(doc.text for doc in gold), " "]
    alone = [rounded(learnt(text)) for text in texts]
    together = [learnt(doc) for doc in learnt.pipe(texts)]
    assert [
        [(*f, t.score) for f, t in zip(facts(d), d._.triples, strict=True)] for d in together
    ] == alone
    assert facts(learnt(" ".join(texts * 3))) == [t[:3] for found in alone for t in found] * 3


def test_odd_text_is_read_to_the_end(learnt):
    doc = learnt("[ SEP ] \u200b 😀 " + "word " * 300 + "\n\nAda joined Acme.")
    assert facts(doc)[-1] == ("Ada", "works_for", "Acme")


def test_every_encoder_is_optimized(method_path, gold, tmp_path):
    nlp = spacy.load(method_path("cpie"))
    assert optimize(nlp, gold).precision == "int8"
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert facts(loaded("Ada joined Acme.")) == [("Ada", "works_for", "Acme")]
    assert [get_shim(encoder)._model for encoder in find_encoders(loaded)] == [None, None]
