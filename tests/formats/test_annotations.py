import json
from collections import Counter

import pytest
from spacy.tokens import DocBin

from spacy_triples import doc_to_record
from spacy_triples.errors import Report, TriplesError
from spacy_triples.formats.annotations import read_docs, write_docs
from tests.samples import facts

OURS = json.dumps({"text": "Ada joined Acme", "triples": [["Ada", "works_for", "Acme"]]})
SPERT = {
    "tokens": ["Ada", "joined", "Acme"],
    "entities": [{"type": "O", "start": 2, "end": 3}, {"type": "P", "start": 0, "end": 1}],
    "relations": [{"type": "works_for", "head": 1, "tail": 0}],
}


@pytest.fixture
def read(blank, tmp_path):
    def run(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_docs(blank, tmp_path / name, Report()))

    return run


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", OURS),
        ("a.JSONL", f"\ufeff\r\n{OURS}\r\n\r\n"),
        ("a.json", json.dumps(json.loads(OURS), indent=2)),
        ("a.json", json.dumps([SPERT], indent=1)),
        ("a.json", f"[{OURS.replace('triples', 'triple_list')}]"),
        ("a.triples", "# note\r\n[Ada](P1) joined [Acme](O1) => P1 works_for O1\r\n"),
    ],
)
def test_each_format_gives_the_triple(read, name, content):
    (doc,) = read(name, content)
    assert (doc.text, facts(doc)) == ("Ada joined Acme", [("Ada", "works_for", "Acme")])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", f'{OURS}\n\n{{"text": ', r"a.jsonl, line 3: not valid JSON"),
        ("a.json", f"[\n{OURS},\n\n{{oops}}]", r"a.json, line 4: not valid JSON"),
        ("a.jsonl", OURS.encode() + b'\n{"text": "caf\xe9"}', "line 2: this is not UTF-8"),
        ("a.jsonl", OURS.encode("utf-16"), "line 1: this is not UTF-8"),
        ("a.jsonl", r'{"text": "\ud83d"}', "half a character"),
        ("a.jsonl", '{"a":' * 200 + "1" + "}" * 200, "nested"),
        ("a.json", "[" * 200_000, "nested"),
        ("a.jsonl", '{"text": "a", "relations": []}', 'under "relations"'),
        ("a.json", json.dumps([SPERT, SPERT | {"tokens": ["a"]}]), "record 2: an entity runs"),
        ("a.json", json.dumps([SPERT | {"entities": []}]), '"head" is 1, but'),
        ("a.triples", "[Ada](P1) => P1 r O1", "line 1: 'P1 r O1'"),
        ("a.triples", "[Ada](X1)", "malformed"),
        ("a.spacy", "text", "not a DocBin"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_broken_files_are_located(read, name, content, message):
    with pytest.raises(TriplesError, match=message):
        read(name, content)


@pytest.mark.parametrize("name", ["out.jsonl", "out.spacy"])
def test_written_files_read_back(blank, gold, tmp_path, name):
    write_docs(gold, tmp_path / name)
    again = read_docs(blank, tmp_path / name, Report())
    assert list(map(doc_to_record, again)) == list(map(doc_to_record, gold))


def test_the_starter_corpus_is_clean_and_apart_from_dev_and_test(blank, root):
    report = Report()
    parts = [
        list(read_docs(blank, root / "assets" / part, report))
        for part in ("starter", "dev", "test")
    ]
    assert report.lines() == []
    assert max(Counter(doc.text for docs in parts for doc in docs).values()) == 1
    signatures = {
        (t.subject.label_, t.relation, t.object.label_) for doc in parts[0] for t in doc._.triples
    }
    assert len({relation for _, relation, _ in signatures}) == 12
    assert len(signatures) == 15


def test_a_docbin_from_the_spacy_tutorial(blank, read):
    doc = blank("Ada joined Acme")
    doc.ents = [doc.char_span(0, 3, "P"), doc.char_span(11, 15, "O")]
    scores = {(0, 2): {"works_for": 1.0, "owns": 0.0}, (2, 0): {"no_relation": 1.0}}
    doc.user_data["._.", "rel", None, None] = scores
    (doc,) = read("export.bin", DocBin(docs=[doc], store_user_data=True).to_bytes())
    assert facts(doc) == [("Ada", "works_for", "Acme")]
