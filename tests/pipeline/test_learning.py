import pickle

import pytest
import spacy
import torch
from spacy.training.initialize import init_nlp

from spacy_triples import record_to_doc
from spacy_triples.encoder import shim
from spacy_triples.errors import TriplesError
from spacy_triples.training.corpus import make_examples


def module(nlp, name):
    return nlp.get_pipe(name).model.shims[0].module


def examples(nlp, *records):
    return list(make_examples(nlp, [record_to_doc(nlp, record) for record in records]))


def test_frozen_layers_get_none(make_config, gold):
    nlp = init_nlp(make_config({"components.transformer.model.frozen_layers": 1}))
    nlp.update(list(make_examples(nlp, gold)), sgd=False)
    learning = [n for n, p in module(nlp, "transformer").named_parameters() if p.grad is not None]
    assert {name[:15] for name in learning} == {"encoder.layer.1"}


@pytest.mark.parametrize("is_soft", [False, True])
def test_a_score_is_a_target_only_if_asked(make_config, is_soft):
    nlp = init_nlp(make_config({"components.epre.soft_targets": is_soft}))
    losses = []
    for score in (1.0, 0.6):
        triple = {"subject": "Ada", "relation": "works_for", "object": "Acme", "score": score}
        entities = [
            {"start": 0, "end": 3, "label": "PERSON"},
            {"start": 7, "end": 11, "label": "ORG"},
        ]
        record = {"text": "Ada of Acme", "entities": entities, "triples": [triple]}
        torch.manual_seed(0)
        losses.append(nlp.update(examples(nlp, record), sgd=False)["epre"])
    assert (losses[1] < losses[0]) == is_soft


def test_a_new_label_is_refused(untrained):
    batch = examples(untrained, {"text": "Ada met Bob", "triples": [["Ada", "met", "Bob"]]})
    with pytest.raises(TriplesError, match="initialized"):
        untrained.update(batch)


def test_data_without_triples_is_refused(untrained):
    with pytest.raises(TriplesError, match="store_user_data"):
        untrained.initialize(lambda: examples(untrained, {"text": "Ada"}))


@pytest.mark.parametrize(("setting", "warned"), [(None, False), (False, True)])
def test_triples_across_sentences_are_learnt_or_reported(make_config, monkeypatch, setting, warned):
    warnings = []
    monkeypatch.setattr(spacy.util.logger, "warning", lambda *parts: warnings.append(parts))
    config = make_config()
    config["initialize"]["components"] = {"epre": {"cross_sentence": setting}}
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    record = {"text": "Ada is here. She joined Acme.", "triples": [["Ada", "works_for", "Acme"]]}
    nlp.initialize(lambda: examples(nlp, record))
    assert ("cannot be learnt: 1" in str(warnings)) == warned
    saved = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert saved.get_pipe("epre").label_data["cross_sentence"] != warned
    assert saved.get_pipe("transformer").model.attrs["reading"][0] != warned


def test_it_trains_on_the_stock_transformer_with_stock_adam(tiny_encoder, gold):
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": tiny_encoder}})
    nlp.add_pipe("epre")
    batch = list(make_examples(nlp, gold))
    optimizer = nlp.initialize(lambda: batch)
    losses = [nlp.update(batch, sgd=optimizer)["epre"] for _ in range(15)]
    assert losses[-1] < 0.8 * losses[0]


@pytest.mark.parametrize("place", ["before", "after"])
def test_a_stock_listener_shares_our_encoder(make_config, gold, place):
    nlp = spacy.util.load_model_from_config(make_config(), auto_fill=True)
    listener = nlp.config["components"]["epre"]["model"]["tok2vec"]
    model = {"@architectures": "spacy.Tagger.v2", "tok2vec": listener}
    nlp.add_pipe("senter", config={"model": model}, **{place: "epre"})
    batch = list(make_examples(nlp, gold))
    optimizer = nlp.initialize(lambda: batch)
    weights = module(nlp, "transformer").embeddings.word_embeddings.weight
    before = weights.clone()
    nlp.update(batch, sgd=optimizer)
    assert not torch.equal(weights, before)
    assert nlp("Ada joined Acme.").has_annotation("SENT_START")


def test_long_batches_get_the_same_gradient_in_less_memory(untrained, gold, monkeypatch):
    weights = module(untrained, "transformer").embeddings.word_embeddings.weight
    gradients = []
    for limit in (10**6, 1):
        monkeypatch.setattr(shim, "_MAX_KEPT", limit)
        torch.manual_seed(0)
        weights.grad = None
        untrained.update(list(make_examples(untrained, gold)), sgd=False)
        gradients.append(weights.grad)
    torch.testing.assert_close(*gradients)


def test_further_training_adds_combinations_and_still_pickles(trained_path):
    nlp = spacy.load(trained_path)
    bolt, acme = ({"start": at, "end": at + 4, "label": "ORG"} for at in (0, 13))
    batch = examples(nlp, {"text": "Bolt founded Acme.", "triples": [[bolt, "founded", acme]]})
    nlp.update(batch, sgd=nlp.resume_training())
    signatures = pickle.loads(pickle.dumps(nlp)).get_pipe("epre").label_data["signatures"]
    assert ["ORG", "founded", "ORG"] in signatures
