import io
import json
import sys

import pytest
import spacy

from spacy_triples import record_to_doc
from spacy_triples.extraction.records import extract_records
from tests.samples import facts

LINE = '{"id": 7, "text": "Ada joined Acme."}\n'


def test_one_record_per_document_in_order(cli, optimized_path, tmp_path, monkeypatch):
    (tmp_path / "a.jsonl").write_text(LINE + '{"text": ""}')
    (tmp_path / "b.txt").write_text("Eve married Bob.")
    (tmp_path / "c.png").write_text("")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LINE.encode())))
    code, out, err = cli("extract", optimized_path, tmp_path, "-")
    records = [json.loads(line) for line in out.splitlines()]
    assert code == 0
    assert [record.get("id") for record in records] == [7, None, str(tmp_path / "b.txt"), 7]
    assert [len(record["triples"]) for record in records] == [1, 0, 1, 1]
    assert "skipped files of other types: 1" in err


def test_a_broken_line_is_named_and_earlier_records_are_whole(cli, optimized_path, tmp_path):
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text(LINE * 300 + '{"text": \n' + LINE)
    code, _, err = cli("extract", optimized_path, source, "-o", output)
    assert code == 1
    assert f"{source}, line 301: not valid JSON" in err
    assert [json.loads(line)["id"] for line in output.read_text().splitlines()] == [7] * 300


@pytest.mark.parametrize("source", ["out.jsonl", ".", "missing.txt", "bad.csv", "bad.pdf"])
def test_a_mistake_leaves_the_output_alone(cli, optimized_path, tmp_path, source):
    for name in ("out.jsonl", "bad.csv", "bad.pdf"):
        (tmp_path / name).write_text(LINE)
    code, _, err = cli("extract", optimized_path, tmp_path / source, "-o", tmp_path / "out.jsonl")
    assert (code, err.count("\n"), (tmp_path / "out.jsonl").read_text()) == (1, 1, LINE)


def test_a_text_past_max_length_keeps_its_offsets(optimized_path):
    nlp = spacy.load(optimized_path)
    text = "Ada joined Acme. Eve married Bob. " * 20
    whole = facts(nlp(text))
    nlp.max_length = 100
    (record,) = extract_records(nlp, [{"text": text}])
    assert facts(record_to_doc(nlp, record)) == whole
    assert len(whole) == 40


def test_the_threshold_trades_recall_for_precision(cli, optimized_path, tmp_path):
    (tmp_path / "a.txt").write_text("Ada joined Acme.")
    command = ("extract", optimized_path, tmp_path / "a.txt", "--threshold")
    counts = [len(json.loads(cli(*command, value)[1])["triples"]) for value in (1e-9, 0.5, 0.9999)]
    assert counts == [2, 1, 0]
    assert "between 0 and 1" in cli(*command, 90)[2]
