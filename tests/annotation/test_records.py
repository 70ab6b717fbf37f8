import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_triples import doc_to_record, record_to_doc
from spacy_triples.errors import Report, TriplesError
from tests.samples import facts


def span(text, start, end, label="X"):
    return {"start": start, "end": end, "label": label, "text": text[start:end]}


def test_a_full_record_round_trips(blank):
    text = "😀 Ada joined the U.S.-led Acme."
    ada, us = span(text, 2, 5, "PERSON"), span(text, 17, 21, "PLACE")
    triple = {"subject": ada, "relation": "r", "object": us, "score": 0.98}
    record = {
        "id": 2**70,
        "meta": {"tags": ["a", None]},
        "text": text,
        "entities": [ada, us],
        "triples": [triple | {"predicate": span(text, 6, 12, ""), "source": "epre"}],
        "cats": {"before": 0.5},
        "keyphrases": [span(text, 26, 30, "")],
    }
    assert doc_to_record(record_to_doc(blank, record)) == record


@given(st.text("ab .-\n\r😀中", min_size=1, max_size=30), st.data())
def test_any_offsets_are_kept_exactly(blank, text, data):
    visible = [at for at, char in enumerate(text) if not char.isspace()]
    edges = data.draw(st.lists(st.sampled_from(visible), max_size=4)) if visible else []
    places = sorted({(first, last + 1) for first in edges for last in edges if first <= last})
    record = {"text": text, "entities": [span(text, *place) for place in places]}
    assert doc_to_record(record_to_doc(blank, record)) == record


@pytest.mark.parametrize(
    ("text", "subject", "object_", "starts"),
    [
        ("Acme Inc built the Acme I.", "Acme Inc", "Acme", (0, 19)),
        ("Acme Inc bought Acme.", "Acme Inc", "Acme", (0, 16)),
        ("Adam met Ada at Acme.", "Ada", "Acme", (9, 16)),
        ("Ada sang a long song. Ada joined Acme.", "Ada", "Acme", (22, 33)),
        ("ADA joined Acme\nCorp.", "Ada", "Acme Corp", (0, 11)),
        ("Jose\u0301 saw O’Neil.", "José", "O'Neil", (0, 10)),
        ("Adam won in Cancun in FY1999.", "Cancún", "1999", (12, 24)),
        ("Ada joined Acme. Ada lives here.", "Ada", "Acme", (0, 11)),
        ("Acme rose. Ada joined Acme. Acme fell.", "Ada", "Acme", (11, 22)),
        ("张三加入了华为", "张三", "华为", (0, 5)),
    ],
)
def test_strings_find_their_mentions(blank, text, subject, object_, starts):
    (triple,) = record_to_doc(blank, {"text": text, "triples": [[subject, "r", object_]]})._.triples
    assert (triple.subject.start_char, triple.object.start_char) == starts


def test_word_order_tells_mutual_triples_apart(blank):
    triples = [["Acme", "sued", "Bolt"], ["Bolt", "sued", "Acme"]]
    doc = record_to_doc(blank, {"text": "Bolt sued Acme. Acme then sued Bolt.", "triples": triples})
    assert [(t.subject.start, t.object.start) for t in doc._.triples] == [(0, 2), (4, 7)]


def test_repairs_and_drops_are_counted(blank):
    good, bad = ["Ada", "r", "Acme"], ["Ada", "r", "Bolt"]
    record = {
        "text": "Ada joined Acme",
        "entities": [{"start": 0, "end": 4, "label": "PERSON"}],
        "triples": [good, good, bad],
    }
    report = Report()
    doc = record_to_doc(blank, record, report)
    assert facts(doc) == [tuple(good)]
    assert doc._.triples[0].subject.label_ == "PERSON"
    assert sorted(event.split()[0] for event in report.counts) == [
        "dropped",
        "entities",
        "repeated",
        "spans",
    ]
    with pytest.raises(TriplesError, match="not in the text"):
        record_to_doc(blank, record)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"text": None}, '"text" must be a string, but is missing'),
        ({"entities": [{"start": 0, "end": 9}]}, "has 3 characters"),
        ({"entities": [{"start": "0", "end": 2}]}, "whole number"),
        ({"entities": [{"start": 0, "end": 2, "text": "Ada"}]}, "are 'Ad', not 'Ada'"),
        ({"triples": ["Ada", "r", "Ada"]}, "a triple must be"),
        ({"triples": [["Ada", "", "Ada"]]}, "is empty"),
        ({"triples": [["Ada", "r", 7]]}, "put it in quotes"),
        ({"cats": {"a": "b"}}, "number"),
    ],
)
def test_bad_records_are_explained(blank, fields, message):
    with pytest.raises(TriplesError, match=message):
        record_to_doc(blank, {"text": "Ada"} | fields)


def test_a_text_that_loses_all_its_triples_is_no_negative_example(blank):
    record = {"text": "Vega sued Orbit.", "triples": [["Vegga", "sued", "Orbit"]]}
    assert "triples" not in doc_to_record(record_to_doc(blank, record, Report()))
