"""The GPU path. Without a GPU and the `gpu` extra, all of it is skipped."""

import pytest
import spacy
from thinc.api import use_ops
from thinc.compat import has_cupy_gpu

from spacy_triples.encoder.model import find_encoders, get_shim
from spacy_triples.training.loop import run_training
from tests.samples import facts

pytestmark = pytest.mark.skipif(not has_cupy_gpu, reason="needs a GPU and CuPy")


def extract(path, ops, docs):
    with use_ops(ops):
        nlp = spacy.load(path)
        found = [facts(doc) for doc in nlp.pipe(["", *(doc.text for doc in docs)])]
    devices = {get_shim(encoder).module.device.type for encoder in find_encoders(nlp)}
    assert devices == {"cuda" if ops == "cupy" else "cpu"}
    return found[1:]


@pytest.mark.parametrize("method", ["epre", "bio_pair_tagger", "cpie"])
def test_what_a_gpu_learns_runs_on_both_devices(make_config, gold, method, tmp_path):
    with use_ops("cupy"):
        best = run_training(make_config(name=method), tmp_path, gpu_id=0)
    # The last text has nested entities, which BIO tags cannot hold.
    flat = gold[:-1]
    assert extract(best, "cupy", flat) == extract(best, "numpy", flat) == list(map(facts, flat))


def test_an_optimized_pipeline_runs_on_a_gpu(optimized_path, gold):
    assert extract(optimized_path, "cupy", gold) == list(map(facts, gold))
