import dataclasses
import pickle

import pytest
from spacy.tokens import Doc, DocBin, Span

from spacy_triples import Triple
from spacy_triples.annotation.storage import add_entities, has_triples_set, replace_triples
from tests.samples import facts

FACTS = [("Ada Lee", "works_for", "Acme"), ("Bob Ray", "founded", "Bolt")]


@pytest.fixture
def doc(blank):
    doc = blank("Ada Lee joined Acme. Bob Ray formed Bolt. Eve May joined none. ")
    doc._.triples = [
        Triple(Span(doc, 5, 7, "PERSON"), "founded", Span(doc, 8, 9, "ORG"), 0.5, "b", doc[7:8]),
        Triple(Span(doc, 0, 2, "PERSON"), "works_for", Span(doc, 3, 4, "ORG"), 0.75, "a"),
    ]
    return doc


def details(doc):
    return [
        (t.relation, t.score, t.source, [(s.start_char, s.end_char, s.label_) for s in t.spans])
        for t in doc._.triples
    ]


def test_triples_are_a_tuple_in_text_order(doc):
    assert isinstance(doc._.triples, tuple)
    assert facts(doc) == FACTS
    assert facts(doc[5:]) == FACTS[1:]
    assert facts(doc[1:9]) == FACTS[1:]


def test_a_triple_is_an_immutable_value(doc):
    triple = doc._.triples[0]
    subject, relation, object_ = triple
    assert (subject.label_, relation, object_.text) == ("PERSON", "works_for", "Acme")
    assert str(triple) == "(Ada Lee, works_for, Acme; 0.75)"
    assert triple in set(doc._.triples)
    with pytest.raises(dataclasses.FrozenInstanceError):
        triple.score = 1


def test_a_bad_assignment_loses_nothing(doc, blank):
    other = blank("Ada joined Acme")
    with pytest.raises(ValueError, match="another Doc"):
        doc._.triples = [Triple(other[:1], "r", other[2:])]
    with pytest.raises(TypeError, match="Spans"):
        doc._.triples = [Triple("Ada", "r", "Acme")]
    with pytest.raises(ValueError, match="between 0 and 1"):
        doc._.triples = [Triple(doc[:1], "r", doc[2:], 2.0)]
    assert facts(doc) == FACTS


def through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(type(doc.vocab)()))


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: doc.copy(),
        through_docbin,
    ],
)
def test_triples_survive_copying(doc, copy):
    assert details(copy(doc)) == details(doc)


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2), (2, 1, 0), (0, 2, 1), (1, 2, 0)])
def test_splitting_and_joining_neither_loses_nor_invents(doc, order):
    # The sentences are equally long, so stray keys land exactly on other sentences' words.
    parts = [doc[start : start + 5].as_doc(copy_user_data=True) for start in (0, 5, 10)]
    assert [facts(part) for part in parts] == [FACTS[:1], FACTS[1:], []]
    joined = Doc.from_docs([parts[at] for at in order])
    assert facts(joined) == [FACTS[at] for at in order if at < 2]


def test_triples_survive_retokenizing(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
        retokenizer.split(doc[3], ["Ac", "me"], heads=[(doc[3], 1), (doc[3], 1)])
    assert facts(doc) == FACTS
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[8:10])
    assert facts(doc)[1] == ("Bob Ray", "founded", "Bolt.")


def test_a_component_replaces_only_its_own(doc):
    replace_triples(doc, "a", [])
    assert facts(doc) == FACTS[1:]


def test_no_triples_differs_from_not_annotated(blank):
    doc = blank("Hello")
    assert not has_triples_set(doc)
    doc._.triples = []
    assert has_triples_set(through_docbin(doc))


def test_ents_get_the_longest_unless_already_set(blank):
    doc = blank("York Council met")
    add_entities(doc, [Span(doc, 0, 1, "PLACE"), Span(doc, 0, 2, "ORG")])
    add_entities(doc, [Span(doc, 0, 3, "EVENT"), Span(doc, 0, 2, "ORG")])
    assert [span.label_ for span in doc.spans["entities"]] == ["PLACE", "ORG", "EVENT"]
    assert [span.text for span in doc.ents] == ["York Council"]
