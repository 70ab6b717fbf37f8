import numpy as np
import pytest
import torch
from spacy.training.initialize import init_nlp

from spacy_triples.encoder.model import find_encoders, get_shim
from spacy_triples.errors import TriplesError
from spacy_triples.layers.dropout import mask_pieces

SETTING = "components.transformer.model.piece_dropout"


def test_a_share_is_hidden_but_no_frame_padding_or_case():
    torch.manual_seed(0)
    ids = torch.tensor([[1, 7, 18, 29, 2], [1, 7, 2, 0, 0]] * 1000)
    masked = mask_pieces(ids, ids > 0, 0.2, mask_id=3, vocabulary=10)
    shares = (masked != ids).view(-1, 10).float().mean(dim=0)
    assert shares.tolist() == pytest.approx([0, 0.2, 0.2, 0.2, 0, 0, 0.2, 0, 0, 0], rel=0.2)
    assert masked.amin(dim=0)[1] == 3
    assert set(masked[::2, 2].tolist()) == {18, 13} and set(masked[::2, 3].tolist()) == {29, 23}


@pytest.mark.parametrize(
    ("share", "is_train", "is_hidden"), [(0.5, True, True), (0.5, False, False), (0.0, True, False)]
)
def test_only_training_hides_pieces(make_config, share, is_train, is_hidden):
    shim = get_shim(next(find_encoders(init_nlp(make_config({SETTING: share})))))
    seen = []
    shim.module.get_input_embeddings().register_forward_pre_hook(lambda _, ids: seen.extend(ids))
    shim.encode([np.full(40, 9)], is_train=is_train)
    mask = shim.splitter.tokenizer.token_to_id("[MASK]")
    assert set(seen[0][0].tolist()) == ({9, mask} if is_hidden else {9})


def test_a_share_of_one_is_refused(make_config):
    with pytest.raises(TriplesError, match="piece_dropout"):
        init_nlp(make_config({SETTING: 1.0}))
