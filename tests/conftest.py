import json
import os
import sys
from functools import cache
from pathlib import Path

os.environ["HF_HUB_OFFLINE"] = "1"

import pytest
import spacy
import transformers
from hypothesis import settings
from spacy.training.initialize import init_nlp

from spacy_triples.cli import main
from spacy_triples.errors import Report
from spacy_triples.formats.annotations import read_docs
from spacy_triples.training.loop import run_training
from spacy_triples.training.optimize import optimize
from tests import samples
from tests.samples_open import save_task_model

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def blank():
    return spacy.blank("en")


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    samples.save_tiny_encoder(folder)
    return str(folder)


@pytest.fixture(scope="session")
def models(tiny_encoder, tmp_path_factory):
    kinds = {
        "nli": (transformers.AutoModelForSequenceClassification, ["entailment", "other"]),
        "ner": (transformers.AutoModelForTokenClassification, ["O", "B-PER", "I-PER"]),
        "qa": (transformers.AutoModelForQuestionAnswering, ["start", "end"]),
    }
    return {k: save_task_model(tiny_encoder, *kinds[k], tmp_path_factory.mktemp(k)) for k in kinds}


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "flat.triples").write_text(samples.MARKUP)
    (folder / "nested.jsonl").write_text(json.dumps(samples.NESTED))
    return folder


@pytest.fixture(scope="session")
def gold(blank, corpus):
    return list(read_docs(blank, corpus, Report()))


@pytest.fixture(scope="session")
def make_config(root, tiny_encoder, corpus):
    def make(overrides=(), name="epre"):
        settings = {
            "paths.train": str(corpus),
            "paths.dev": str(corpus),
            "components.transformer.model.name": tiny_encoder,
            "training.optimizer.learn_rate": 2e-3,
            "training.optimizer.head_learn_rate": 5e-3,
            "training.max_steps": 200,
            "training.eval_frequency": 200,
        }
        file = root / f"configs/{name}.cfg"
        for component, own in spacy.util.load_config(file)["components"].items():
            if "symmetric" in own:
                settings[f"components.{component}.symmetric"] = ["spouse_of"]
        return spacy.util.load_config(file, settings | dict(overrides))

    return make


@pytest.fixture
def untrained(make_config):
    return init_nlp(make_config())


@pytest.fixture(scope="session")
def method_path(make_config, tmp_path_factory):
    """Gives the folder of a method's pipeline that knows the sample corpus by heart."""

    @cache
    def train(name):
        return run_training(make_config(name=name), tmp_path_factory.mktemp("training"), gpu_id=-1)

    return train


@pytest.fixture(scope="session")
def trained_path(method_path):
    return method_path("epre")


@pytest.fixture(scope="session")
def optimized_path(trained_path, gold, tmp_path_factory):
    nlp = spacy.load(trained_path)
    assert optimize(nlp, gold).precision == "int8"
    folder = tmp_path_factory.mktemp("optimized")
    nlp.to_disk(folder)
    return folder


@pytest.fixture(scope="session", params=["trained_path", "optimized_path"])
def nlp(request):
    """The pipeline that knows the sample corpus by heart, in torch and as int8."""
    return spacy.load(request.getfixturevalue(request.param))


@pytest.fixture
def cli(monkeypatch, capfd):
    """Runs a command, and gives its exit code, standard output and standard error."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["spacy-triples", *map(str, arguments)])
        capfd.readouterr()
        with pytest.raises(SystemExit) as exit_:
            main()
        return exit_.value.code, *capfd.readouterr()

    return run
