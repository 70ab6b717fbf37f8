"""CSV, Parquet, Neo4j's import files, and data frames."""

import csv
import gzip
from collections.abc import Iterable, Sequence
from itertools import batched
from pathlib import Path
from typing import Any

from .._compat import import_optional
from ..formats.files import replacing
from .parts import Edge, Evidence, Node, to_json

_COLUMNS = ("subject", "subject_type", "relation", "object", "object_type")
_COLUMNS += ("count", "score", "document", "sentence", "evidence")  # type: ignore[assignment]
# A spreadsheet runs a cell that starts with one of the first four. The last makes this reversible.
_GUARDED = ("=", "+", "-", "@", "'")
_ROWS_AT_ONCE = 20_000


def write_csv(edges: Iterable[Edge], path: Path) -> None:
    """With a byte order mark, or Excel would not read it as UTF-8."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_STRINGS)
        writer.writerow(_COLUMNS)
        for *cells, evidence in (edge.to_row().values() for edge in edges):
            guarded = (f"'{c}" if type(c) is str and c.startswith(_GUARDED) else c for c in cells)
            writer.writerow((*guarded, to_json(evidence)))


def write_parquet(edges: Iterable[Edge], path: Path) -> None:
    """The evidence is a list of structs."""
    arrow = import_optional("pyarrow", extra="parquet", purpose="writing Parquet")
    from pyarrow.parquet import ParquetWriter

    kinds = {str: arrow.string(), int: arrow.int64(), float: arrow.float64()}
    evidence = arrow.struct({name: kinds[own] for name, own in Evidence.__annotations__.items()})
    special = {"count": kinds[int], "score": kinds[float], "evidence": arrow.list_(evidence)}
    schema = arrow.schema(dict.fromkeys(_COLUMNS, kinds[str]) | special)
    with ParquetWriter(path, schema) as writer:
        for batch in batched(edges, _ROWS_AT_ONCE, strict=False):
            writer.write_table(arrow.Table.from_pylist([edge.to_row() for edge in batch], schema))


def write_neo4j(nodes: Iterable[Node], edges: Iterable[Edge], folder: Path) -> None:
    """Compressed, which neo4j-admin reads and a spreadsheet does not: no cell is altered."""
    _write_compressed(
        folder / "nodes.csv.gz",
        ("name:ID", "aliases", ":LABEL"),
        (
            (n.name, to_json(n.aliases), f"Entity;{n.type.replace(';', '_')}".strip(";"))
            for n in nodes
        ),
    )
    _write_compressed(
        folder / "relationships.csv.gz",
        (":START_ID", ":TYPE", ":END_ID", "count:long", "score:double", "evidence"),
        (
            (e.subject.name, e.relation, e.object.name, e.count, e.score, e.evidence_json())
            for e in edges
        ),
    )


def to_frame(edges: Iterable[Edge]) -> Any:
    """The columns of the CSV file, with the evidence as lists of dicts."""
    pandas = import_optional("pandas", extra="pandas", purpose="a data frame")
    return pandas.DataFrame([edge.to_row() for edge in edges], columns=_COLUMNS)


def _write_compressed(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    with replacing(path) as partial, gzip.open(partial, "wt", 1, "utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
