"""Results as Parquet, in columns that are the same whatever the input was."""

import json
from pathlib import Path
from typing import Any

from .._compat import import_optional
from ..annotation.records import Record


def result_types() -> dict[str, Any]:
    """The Arrow types of a record's "entities" and "triples"."""
    arrow = import_optional("pyarrow", extra="parquet", purpose="writing Parquet")
    text, offset = arrow.string(), arrow.int64()
    span = arrow.struct({"start": offset, "end": offset, "label": text, "text": text})
    triple = {"subject": span, "relation": text, "object": span, "score": arrow.float64()}
    triple |= {"predicate": span, "source": text}
    return {"entities": arrow.list_(span), "triples": arrow.list_(arrow.struct(triple))}


def write_parquet(records: list[Record], path: Path) -> None:
    """A row per record. The column "other" has its further keys as JSON, and "id" one as text."""
    types = result_types()
    import pyarrow.parquet

    text = pyarrow.string()
    rows = [
        {key: record[key] for key in ("text", *types)}
        | {"id": None if record.get("id") is None else str(record["id"])}
        | {"other": json.dumps({k: v for k, v in record.items() if k not in ("text", *types)})}
        for record in records
    ]
    schema = pyarrow.schema({"id": text, "text": text, **types, "other": text})
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows, schema), path)
