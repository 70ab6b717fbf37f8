"""The paper's form of the model, and its ablations."""

import pytest
import spacy
import torch
from spacy.training.initialize import init_nlp

from spacy_triples.errors import TriplesError
from spacy_triples.layers.partition import partition
from spacy_triples.layers.table import TableFiller
from spacy_triples.models.table_loss import _contrast
from spacy_triples.training.corpus import make_examples
from spacy_triples.training.loop import run_training
from tests.samples import facts

STARTS = {"links": "starts", "dense_loss": True}


def configure(make_config, options):
    return make_config({f"components.epre.model.{name}": options[name] for name in options})


@pytest.mark.parametrize(
    ("parts", "bounds"),
    [
        ([1, 1, 1], [(0, 3), (3, 6), (6, 9)]),
        ([2, 1, 2], [(0, 4), (4, 6), (6, 10)]),
        ([1, 1], [(0, 5), (0, 0), (5, 10)]),
        ([1], [(0, 10), (0, 0), (0, 10)]),
    ],
)
def test_partition(parts, bounds):
    assert [(part.start, part.stop) for part in partition(10, parts)] == bounds


@pytest.mark.parametrize(
    "options",
    [
        {"gate": "add", "parts": [1, 2, 1]},
        {"gate": "none"},
        {"parts": [1, 1]},
        {"parts": [1], "links": "starts"},
    ],
    ids=str,
)
def test_each_variant_trains_all_its_weights_and_loads(make_config, gold, options):
    nlp = init_nlp(configure(make_config, options))
    nlp.update(list(make_examples(nlp, gold)), sgd=False)
    head = nlp.get_pipe("epre").model.shims[0].module
    assert all(weights.grad.abs().sum() > 0 for weights in head.parameters())
    loaded = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    saved = loaded.get_pipe("epre").model.shims[0].module
    torch.testing.assert_close(saved.state_dict(), head.state_dict())


def test_start_links_learn_but_cannot_tell_entities_with_one_start_apart(make_config, tmp_path):
    nlp = spacy.load(run_training(configure(make_config, STARTS), tmp_path, gpu_id=-1))
    assert facts(nlp("Ada joined Acme.")) == [("Ada", "works_for", "Acme")]
    head = nlp.get_pipe("epre").model.shims[0].module
    spans, pairs = torch.tensor([[0, 0, 0], [0, 2, 2], [0, 2, 3]]), torch.tensor([[0, 1], [0, 2]])
    short, long = head.relations(torch.randn(1, 4, head.relation_gate.width), spans, pairs)
    assert torch.equal(short, long)


@pytest.mark.parametrize("options", [{"dense_loss": True}, {"parts": [1, 0, 1]}, {"parts": []}])
def test_impossible_options_are_refused(make_config, options):
    with pytest.raises(TriplesError):
        init_nlp(configure(make_config, options))


def test_the_contrast_gives_the_gradient_of_its_loss():
    torch.manual_seed(0)
    logits = torch.randn(4, 3, requires_grad=True)
    targets = torch.tensor([[1.0, 0, 0], [1, 1, 0], [0, 0, 0], [1, 0, 0]])
    counted = torch.tensor([True, True, True, False])[:, None] & torch.tensor([True, True, False])
    log_probs = logits[:2, :2].log_softmax(dim=1)
    expected = -log_probs[0, 0] - log_probs[1].mean()
    expected.backward()
    torch.testing.assert_close(_contrast(logits, targets, counted), (expected, logits.grad))


def test_a_head_stored_without_options_keeps_its_weights_and_their_names():
    head = TableFiller(width=7, types=1, relations=2, key_width=2, pair_width=3)
    assert {n: tuple(w.shape) for n, w in head.state_dict().items() if n.endswith("weight")} == {
        "entity_gate.weigh.weight": (2, 4),
        "relation_gate.weigh.weight": (2, 4),
        "entities.project.weight": (4, 4),
        "relations.project.weight": (6, 8),
        "relations.distance.weight": (27, 3),
        "relations.between.detect.weight": (64, 4),
        "relations.between.project.weight": (3, 64),
        "relations.output.weight": (2, 6),
    }
