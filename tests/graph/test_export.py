import csv
import gzip
import json
import subprocess
import sys

import networkx
import pyarrow.parquet
import pytest
import rdflib

from spacy_triples import Graph


@pytest.fixture(scope="module")
def graph(awkward):
    return Graph(awkward)


def edges_of(graph):
    return sorted((e.subject.name, e.relation, e.object.name, e.count) for e in graph.edges)


def from_rows(rows):
    return sorted((r["subject"], r["relation"], r["object"], int(r["count"])) for r in rows)


@pytest.mark.parametrize("suffix", ["ttl", "nt", "jsonld"])
def test_rdf_loads_in_another_library(graph, tmp_path, suffix):
    graph.export(tmp_path / f"g.{suffix}")
    loaded = rdflib.Graph().parse(tmp_path / f"g.{suffix}")
    terms, found = rdflib.Namespace("urn:spacy-triples:terms:"), []
    for statement, count in loaded.subject_objects(terms["count"]):
        fact = tuple(
            loaded.value(statement, rdflib.RDF[p]) for p in ("subject", "predicate", "object")
        )
        assert fact in loaded
        assert len(list(loaded.objects(statement, terms.evidence))) == int(count)
        found.append((*(str(loaded.value(part, rdflib.RDFS.label)) for part in fact), int(count)))
    assert sorted(found) == edges_of(graph)


def test_graphml_and_networkx(graph, tmp_path):
    graph.export(tmp_path / "g.GraphML")
    for loaded in (networkx.read_graphml(tmp_path / "g.GraphML"), graph.to_networkx()):
        assert dict(loaded.nodes(data="type")) == {node.name: node.type for node in graph.nodes}
        found = ((a, own["relation"], b, own["count"]) for a, b, own in loaded.edges(data=True))
        assert sorted(found) == edges_of(graph)


def test_no_cell_of_a_csv_is_a_formula(graph, tmp_path):
    graph.export(tmp_path / "g.csv")
    with (tmp_path / "g.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    plain = [{key: cell.removeprefix("'") for key, cell in row.items()} for row in rows]
    assert from_rows(plain) == edges_of(graph)
    assert json.loads(rows[0]["evidence"])[0]["document"] == "@doc"


def test_parquet_and_frames(graph, tmp_path):
    graph.export(tmp_path / "g.parquet")
    rows = pyarrow.parquet.read_table(tmp_path / "g.parquet").to_pylist()
    assert rows == graph.to_frame().to_dict("records")
    assert from_rows(rows) == edges_of(graph)


def test_neo4j_edges_name_nodes(graph, tmp_path):
    graph.export(tmp_path, "neo4j")
    nodes, edges = (
        list(csv.reader(gzip.decompress((tmp_path / name).read_bytes()).decode().splitlines()))
        for name in ("nodes.csv.gz", "relationships.csv.gz")
    )
    assert [row[0] for row in nodes] == ["name:ID", *(node.name for node in graph.nodes)]
    assert sorted((*row[:3], int(row[3])) for row in edges[1:]) == edges_of(graph)


def test_the_commands_never_import_spacy(awkward, tmp_path):
    (tmp_path / "t.jsonl").write_text(json.dumps(awkward[0]))
    commands = ["--help", "export t.jsonl -o g.ttl", "search t.jsonl", "show t.jsonl -o t.html"]
    code = f"""
import sys
from spacy_triples.cli import main
for command in {commands}:
    sys.argv[1:] = command.split()
    try:
        main()
    except SystemExit as end:
        assert end.code == 0
sys.exit(sorted(sys.modules.keys() & {{"spacy", "torch"}}) or 0)
"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


def test_a_wrong_output_is_refused(cli, tmp_path):
    (source := tmp_path / "t.csv").write_text(
        "text,subject,relation,object\nAda met Bob,Ada,met,Bob\n"
    )
    assert "end the name in .ttl" in cli("export", source, "-o", tmp_path / "g.rdf")[2]
    assert "somewhere else" in cli("export", source, "-o", source)[2]
    assert "is no IRI" in cli("export", source, "-o", tmp_path / "g.nt", "--namespace", "a b")[2]
    assert [file.name for file in tmp_path.iterdir()] == ["t.csv"]
