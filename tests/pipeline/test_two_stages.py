import numpy as np
import pytest
import spacy
from spacy.tokens import Span
from spacy.training.initialize import init_nlp

from spacy_triples.annotation.passages import Passage
from spacy_triples.decoding.bio import Tagged
from spacy_triples.encoder.model import find_encoders, get_shim, split_pieces
from spacy_triples.encoder.pieces import SEPARATOR
from spacy_triples.errors import TriplesError
from spacy_triples.models.masking import mask_pair
from spacy_triples.training.corpus import make_examples
from tests.samples import facts


@pytest.fixture(scope="module")
def tagger(method_path):
    return spacy.load(method_path("bio_pair_tagger"))


@pytest.fixture(scope="module")
def cpie(method_path):
    return spacy.load(method_path("cpie"))


def test_one_encoder_pass_serves_both_stages_and_all_relations(tagger, monkeypatch):
    (encoder,), passes = find_encoders(tagger), []
    module = get_shim(encoder).module
    hook = module.register_forward_hook(lambda *_: passes.append(1))
    doc = tagger("Nothing happened. Bob founded and leads Bolt.")
    hook.remove()
    assert len(passes) == 1
    assert {label for label, prob in doc.cats.items() if prob > 0.5} == {"founded", "works_for"}
    assert {span.text for span in doc.spans["relations"]} == {"Bob founded and leads Bolt."}


def test_the_tagger_answers_relations_that_a_user_gives(tagger):
    doc = tagger.make_doc("Bob founded and leads Bolt.")
    with tagger.select_pipes(disable=["relation_textcat"]):
        with pytest.raises(TriplesError, match="first stage"):
            tagger(doc)
        doc.spans["relations"] = [Span(doc, 1, 2, "founded")]
        assert facts(tagger(doc)) == [("Bob", "founded", "Bolt")]
        doc.spans["relations"] = [Span(doc, 0, len(doc), "likes")]
        with pytest.raises(TriplesError, match="likes"):
            tagger(doc)


def test_the_partner_of_a_span_at_a_cut_is_given_no_other(tagger):
    window = Passage(np.arange(10, 20), cut_before=True)
    spans = [Tagged(0, 0, 0), Tagged(2, 2, 1), Tagged(4, 4, 0), Tagged(6, 6, 1)]
    pairs = tagger.get_pipe("bio_pair_tagger")._pairs(
        window, dict.fromkeys(spans, np.ones(1)), True
    )
    assert [(subject.start, object_.start) for subject, object_, _ in pairs] == [(14, 16)]


@pytest.mark.parametrize(
    "settings",
    [
        {"bio_pair_tagger.model.crf": False, "bio_pair_tagger.model.layers": 0},
        {"relation_textcat.model.kernels": []},
        {
            "relation_textcat.model.tok2vec": {
                "@architectures": "spacy.MultiHashEmbed.v2",
                "width": 32,
                "attrs": ["NORM"],
                "rows": [500],
                "include_static_vectors": False,
            }
        },
    ],
    ids=["no BiLSTM or CRF", "no TextCNN", "no encoder"],
)
def test_ablations_learn(make_config, gold, settings):
    config = make_config(name="bio_pair_tagger")
    for name, value in settings.items():
        spacy.util.set_dot_to_object(config, f"components.{name}", value)
    nlp = init_nlp(config)
    optimizer, examples = nlp.create_optimizer(), list(make_examples(nlp, gold))
    losses = [nlp.update(examples, sgd=optimizer) for _ in range(8)]
    for name in ("relation_textcat", "bio_pair_tagger"):
        assert losses[-1][name] < 0.9 * losses[0][name]
    assert nlp("Ada joined Acme.").cats


def test_masks_replace_the_mentions_which_follow_the_passage(cpie):
    words = ["So", "then", "Acme", "Ltd", "hired", "Ada", "today", "."]
    masked = mask_pair(words, Tagged(5, 5, 0), Tagged(2, 3, 1), ["PERSON", "ORG"], margin=1)
    passage = ["then", "OBJ-ORG", "hired", "SUBJ-PERSON", "today"]
    assert masked == ([*passage, SEPARATOR, "Ada", SEPARATOR, "Acme", "Ltd"], 5, (3, 1))
    *_, encoder = find_encoders(cpie)
    (ids,) = split_pieces(encoder, spacy.tokens.Doc(cpie.vocab, masked.words)).windows
    assert get_shim(encoder).splitter.strings(ids).count("[SEP]") == 3


def test_unrelated_pairs_are_refused_but_not_in_the_papers_form(cpie, make_config):
    def given(nlp):
        doc = nlp.make_doc("Ada never joined Bolt.")
        doc.spans["subjects"] = [Span(doc, 0, 1, "PERSON")]
        doc.spans["objects"] = [Span(doc, 3, 4, "ORG")]
        return facts(nlp.get_pipe("masked_pair_classifier")(doc))

    assert given(cpie) == []
    assert len(given(init_nlp(make_config(name="cpie_paper")))) == 1


def test_spans_get_their_roles(cpie):
    doc = cpie("Eve and Bob joined Acme.")
    assert [[span.text for span in doc.spans[key]] for key in ("subjects", "objects")] == [
        ["Eve", "Bob"],
        ["Acme"],
    ]
    assert all(0.5 < score <= 1 for score in doc.spans["subjects"].attrs["scores"])


def test_overlapping_entities_are_reported(make_config, caplog):
    init_nlp(make_config(name="cpie"))
    assert "which BIO tags cannot hold, so cannot be learnt: 1" in caplog.text
