"""Resuming, parts, local workers and Dask."""

import json
import sys

import dask.bag
import dask.dataframe
import pandas
import pyarrow.parquet
import pytest
import spacy
from distributed import LocalCluster

from spacy_triples import cluster
from spacy_triples.errors import TriplesError
from spacy_triples.extraction import outputs, records

TEXTS = ["Ada joined Acme.", "", "Eve married Bob."]
RECORDS = [{"id": n, "text": TEXTS[n % 3]} for n in range(30)]


def dump(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))


@pytest.fixture
def extract(cli, optimized_path, tmp_path, monkeypatch):
    """Runs the command on in.jsonl, in batches of four and parts of eight."""
    command = sys.modules["spacy_triples.cli.extract"]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(command, "BATCH_RECORDS", 4)
    monkeypatch.setattr(command, "_BATCHES_PER_PART", 2)
    dump(tmp_path / "in.jsonl", RECORDS)
    return lambda *options: cli("extract", optimized_path, "in.jsonl", *options)


@pytest.fixture
def interrupt(extract, monkeypatch):
    """Stops a run once its third batch is in the output but not in the journal."""
    digest = outputs.Writer._digest

    def stop_at_third(self, batch, end):
        if batch[0]["id"] == 2 * len(batch):
            raise KeyboardInterrupt
        return digest(self, batch, end)

    def run(*options):
        with monkeypatch.context() as patch:
            patch.setattr(outputs.Writer, "_digest", stop_at_third)
            assert extract(*options)[0] != 0

    return run


def test_a_resumed_run_loses_and_doubles_nothing(extract, interrupt, tmp_path):
    interrupt("-o", "out.jsonl")
    for name in ("out.jsonl", ".out.jsonl.unfinished"):
        with (tmp_path / name).open("a") as file:
            file.write('["half a li')
    assert "Resuming after 8 " in extract("-o", "out.jsonl")[2]
    assert (tmp_path / "out.jsonl").read_text() == extract()[1]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]


@pytest.mark.parametrize("change", ["input", "threshold", "output"])
def test_what_has_changed_is_done_again(extract, interrupt, tmp_path, change):
    interrupt("-o", "out.jsonl")
    options = ("--threshold", 0.9999) * (change == "threshold")
    if change == "input":
        dump(tmp_path / "in.jsonl", RECORDS[:5] + RECORDS[6:])
    elif change == "output":
        dump(tmp_path / "out.jsonl", RECORDS * 20)
    assert ("Resuming after 4 " in extract("-o", "out.jsonl", *options)[2]) == (change == "input")
    assert (tmp_path / "out.jsonl").read_text() == extract(*options)[1]


def test_parts_resume_and_replace_those_of_an_earlier_run(extract, interrupt, tmp_path):
    extract("-o", "out", "--parts", "jsonl")
    parts = sorted(tmp_path.glob("out/*"))
    lines = [json.loads(line) for part in parts for line in part.read_text().splitlines()]
    assert (len(parts), [line["id"] for line in lines]) == (4, list(range(30)))
    interrupt("-o", "out", "--parts", "parquet")
    assert "Resuming after 16 " in extract("-o", "out", "--parts", "parquet")[2]
    rows = pyarrow.parquet.read_table(tmp_path / "out").to_pylist()
    assert [json.loads(row["other"])["id"] for row in rows] == list(range(30))
    assert rows[0]["triples"] == [lines[0]["triples"][0] | {"predicate": None}]


@pytest.mark.parametrize(
    "options", [("--parts", "jsonl"), ("--parts", "jsonl", "-o", "."), ("-o", ".")], ids=str
)
def test_an_unfit_output_is_refused(extract, options):
    code, _, err = extract(*options)
    assert (code, err.count("\n")) == (1, 1)


def test_workers_keep_the_order_up_to_a_broken_line(extract, tmp_path):
    with (tmp_path / "in.jsonl").open("a") as file:
        file.write("{broken\n")
    code, out, err = extract("--workers", 2)
    assert (code, out, "line 31" in err) == (1, extract()[1], True)


def test_a_scheduler_gives_the_same_output(extract):
    options = {
        "processes": False,
        "dashboard_address": None,
        "host": "127.0.0.1",
        "protocol": "tcp",
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as local:
        assert extract("--scheduler", local.scheduler_address)[:2] == extract()[:2]


def test_bags_and_data_frames(optimized_path):
    bag = dask.bag.from_sequence([TEXTS[0], {"id": 1, "Text": TEXTS[2]}], npartitions=2)
    first, second = cluster.extract(bag, optimized_path).compute(scheduler="threads")
    assert (first["triples"][0]["relation"], second["id"]) == ("works_for", 1)
    table = pandas.DataFrame({"body": [TEXTS[0], None, TEXTS[2]]}, index=[7, 7, 9])
    frame = dask.dataframe.from_pandas(table, npartitions=2)
    found = cluster.extract(frame, optimized_path, text_field="body").compute()
    assert list(found["triples"]) == [first["triples"], [], second["triples"]]
    with pytest.raises(TriplesError, match='no "text"'):
        cluster.extract(frame, optimized_path)


def test_the_vocabulary_stops_growing(optimized_path, monkeypatch):
    nlp = spacy.load(optimized_path)
    expected = list(records.extract_records(nlp, RECORDS))
    monkeypatch.setattr(records, "_MAX_VOCABULARY", 0)
    before = len(nlp.vocab.strings)
    list(records.extract_records(nlp, [{"text": f"word{n} joined Acme."} for n in range(50)]))
    assert len(nlp.vocab.strings) == before
    assert list(records.extract_records(nlp, RECORDS)) == expected


def test_a_data_frame_of_results_can_be_saved_as_parquet(optimized_path, tmp_path):
    frame = dask.dataframe.from_pandas(pandas.DataFrame({"text": TEXTS}), npartitions=3)
    cluster.to_parquet(cluster.extract(frame, optimized_path), tmp_path)
    triples = pandas.read_parquet(tmp_path)["triples"]
    assert list(map(len, triples)) == [1, 0, 1]


def test_a_run_resumes_with_its_output_among_the_inputs(extract, interrupt, cli, optimized_path):
    interrupt("-o", "out.jsonl")
    assert "Resuming after 8 " in cli("extract", optimized_path, ".", "-o", "out.jsonl")[2]
    assert "also an input" in cli("extract", optimized_path, ".", "-o", "out.jsonl")[2]
