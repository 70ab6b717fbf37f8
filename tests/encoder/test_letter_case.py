import pickle

import pytest
import spacy
import torch
from spacy.training.initialize import init_nlp

from spacy_triples.encoder.model import find_encoders, get_shim, split_pieces
from spacy_triples.layers.cases import CasedEmbedding
from tests.samples import save_tiny_encoder

SETTING = "components.transformer.model"


@pytest.fixture(scope="module")
def uncased(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uncased")
    save_tiny_encoder(folder, lower_case=True)
    return {f"{SETTING}.name": str(folder)}


def vectors(nlp, texts=("a bob", "a Bob", "a BOB")):
    encoder = next(find_encoders(nlp))
    windows = [split_pieces(encoder, nlp.make_doc(t)).windows[0] for t in texts]
    return get_shim(encoder).encode(windows, is_train=False).detach().view(len(texts), -1)


def test_cases_differ_and_stay_so_when_saved_and_optimized(make_config, uncased, tmp_path):
    nlp = init_nlp(make_config(uncased))
    expected, shim = vectors(nlp), get_shim(next(find_encoders(nlp)))
    assert torch.pdist(expected).min() > 1
    shim.optimize("float")
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert torch.allclose(vectors(loaded), expected, atol=0.1)
    get_shim(next(find_encoders(loaded))).optimize(None)
    assert torch.allclose(vectors(loaded), expected, atol=0.1)
    assert pickle.loads(pickle.dumps(shim.splitter)).arguments == shim.splitter.arguments
    tagged = nlp.get_pipe("transformer")(nlp.make_doc("Ab"))
    assert tagged._.trf_data.wordpieces.strings == [["[CLS]", "a", "##b", "[SEP]"]]


def test_a_sentence_in_capitals_is_read_as_lower_case(make_config, uncased):
    nlp = init_nlp(make_config(uncased))
    assert torch.pdist(vectors(nlp, ["a bob, 12.", "A BOB, 12."])) < 1e-4


def test_it_can_be_turned_off(make_config, uncased):
    nlp = init_nlp(make_config(uncased | {f"{SETTING}.letter_case": False}))
    assert torch.pdist(vectors(nlp)).max() < 1e-4


def test_a_cased_encoder_is_left_alone(untrained):
    shim = get_shim(next(find_encoders(untrained)))
    assert type(shim.module.get_input_embeddings()) is torch.nn.Embedding
    assert shim.splitter.case_step == 0


def test_training_reads_some_windows_as_lower_case():
    torch.manual_seed(0)
    plain = torch.nn.Embedding(5, 8)
    cased, ids = CasedEmbedding(plain), torch.tensor([[1 + 5, 2 + 10]] * 1000)
    is_plain = (cased(ids) == plain(ids % 5)).all(dim=2)
    assert is_plain[:, 0].equal(is_plain[:, 1]) and 70 < is_plain[:, 0].sum() < 130
    assert (cased.eval()(ids) != plain(ids % 5)).all()
