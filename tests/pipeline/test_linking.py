"""`epre` among other components."""

import pytest
import spacy

from spacy_triples.errors import TriplesError
from spacy_triples.training.corpus import make_examples
from tests.samples import facts

TEXT = "Bolt is based in York. Ada joined Acme."
BASED, WORKS = ("Bolt", "based_in", "York"), ("Ada", "works_for", "Acme")


@pytest.fixture
def linker(optimized_path):
    def make(labels, ruler="entity_ruler", **settings):
        settings = {"entities_from": "ents" if ruler == "entity_ruler" else "ruler"} | settings
        source = spacy.load(optimized_path, config={"components": {"epre": settings}})
        nlp = spacy.blank("en")
        nlp.add_pipe(ruler).add_patterns([{"pattern": p, "label": labels[p]} for p in labels])
        for name in source.pipe_names:
            nlp.add_pipe(name, source=source)
        return nlp

    return make


@pytest.mark.parametrize("ruler", ["entity_ruler", "span_ruler"])
def test_it_links_only_what_was_found_and_under_those_labels(linker, ruler):
    nlp = linker({"Bolt": "ORG", "York": "GPE", "Ada": "PERSON"}, ruler)
    doc = nlp(TEXT)
    assert facts(doc) == [BASED]
    assert doc._.triples[0].object.label_ == "GPE"
    assert [e.label_ for e in doc.ents] == ["ORG", "GPE", "PERSON"] * (ruler == "entity_ruler")
    assert "entities" not in doc.spans
    assert [facts(doc) for doc in nlp.pipe(["", " ", "Nothing happened."])] == [[], [], []]


def test_unknown_labels_are_typed_by_the_model_or_by_the_map(linker):
    labels = {"Bolt": "FIRM", "York": "TOWN", "Ada": "STAFF", "Acme": "FIRM", "joined": "VERB"}
    assert facts(linker(labels)(TEXT)) == [BASED, WORKS]
    assert facts(linker(labels, label_map={"STAFF": None})(TEXT)) == [BASED]
    assert facts(linker(labels, label_map={"TOWN": "PERSON"})(TEXT)) == [WORKS]
    with pytest.raises(TriplesError, match="the types are"):
        linker(labels, label_map={"TOWN": "TYPO"})(TEXT)


def test_a_missing_source_of_entities_is_an_error(linker):
    with pytest.raises(TriplesError, match="'sc', which the Doc lacks"):
        linker({"Ada": "PERSON"}, entities_from="sc")(TEXT)


def test_it_can_be_sourced_alone_with_its_own_encoder(optimized_path, gold, tmp_path):
    source = spacy.load(optimized_path)
    source.replace_listeners("transformer", "epre", ["model.tok2vec"])
    nlp = spacy.blank("en")
    nlp.add_pipe("epre", source=source)
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert facts(nlp(TEXT)) == [BASED, WORKS]
    assert nlp.update(list(make_examples(nlp, gold)), sgd=nlp.resume_training())["epre"] > 0
