import numpy as np
import pytest
import spacy

from spacy_triples.runtime import graph
from spacy_triples.training.corpus import make_examples
from spacy_triples.training.optimize import optimize
from spacy_triples.training.optimizer import make_adamw
from tests.samples import facts

TEXT = "Ada joined Acme."


def shim(nlp):
    return nlp.get_pipe("transformer").model.shims[0]


def vectors(nlp):
    return nlp.get_pipe("transformer")(nlp.make_doc(TEXT))._.trf_data.tensors[0]


def test_int8_is_on_after_loading_without_building_the_torch_model(optimized_path):
    nlp = spacy.load(optimized_path)
    assert facts(nlp(TEXT)) == [("Ada", "works_for", "Acme")]
    assert shim(nlp)._model is None
    assert nlp.meta["optimization"]["precision"] == "int8"


@pytest.mark.parametrize("is_fast", [True, False])
def test_int8_is_multiplied_as_floats_where_that_is_faster(optimized_path, monkeypatch, is_fast):
    monkeypatch.setattr(graph, "_has_fast_int8", lambda: is_fast)
    nlp = spacy.load(optimized_path)
    assert facts(nlp(TEXT)) == [("Ada", "works_for", "Acme")]
    steps = shim(nlp)._graph._compile().get_runtime_model().get_ops()
    kinds = {
        tuple(s.get_rt_info()[k].astype(str) for k in ("layerType", "runtimePrecision"))
        for s in steps
    }
    assert (("FullyConnected", "u8") in kinds) == is_fast


def test_float_is_kept_when_int8_costs_too_much(trained_path, gold):
    nlp = spacy.load(trained_path)
    outcome = optimize(nlp, gold, max_loss=-1)
    assert (shim(nlp).precision, outcome.dev_f1["float"]) == ("float", 100)
    assert "stays in float" in str(outcome)


def test_a_sourced_pipeline_trains_on_and_rebuilds_int8(optimized_path, gold, tmp_path):
    source, nlp = spacy.load(optimized_path), spacy.blank("en")
    for name in source.pipe_names:
        nlp.add_pipe(name, source=source)
    before = vectors(nlp)
    optimizer = make_adamw(learn_rate=0.02)
    for _ in range(3):
        nlp.update(list(make_examples(nlp, gold)), sgd=optimizer)
    after = vectors(nlp)
    nlp.to_disk(tmp_path)
    saved = spacy.load(tmp_path)
    assert shim(saved).precision == "int8"
    assert np.abs(vectors(saved) - after).mean() < np.abs(before - after).mean() / 3


def test_resume_training_works_on_a_loaded_pipeline(optimized_path, gold):
    nlp = spacy.load(optimized_path)
    optimizer = nlp.resume_training()
    assert optimizer.learn_rate == nlp.config["training"]["optimizer"]["learn_rate"]
    assert nlp.update(list(make_examples(nlp, gold)), sgd=optimizer)["epre"] > 0
