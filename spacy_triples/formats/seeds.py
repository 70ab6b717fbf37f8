"""Triples of plain strings that come with no text."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import Report, TriplesError
from .files import read_lines
from .jsonl import read_json_records
from .names import JSON_SUFFIXES
from .tables import WantedColumns, read_table

_KEYS = ("subject", "relation", "object")
_WANTED = WantedColumns(
    lambda names: set(map(_key, names)).issuperset(_KEYS),
    "found no header with subject, relation and object; add it",
)


def read_seeds(path: Path, report: Report) -> Iterator[tuple[str, ...]]:
    """From a table, or JSON whose records have the three keys or a list of "triples"."""
    if not path.is_file():
        raise TriplesError(f"{path}: no such file")
    is_json = path.suffix.lower() in JSON_SUFFIXES
    rows = (
        read_json_records(read_lines(path), str(path))
        if is_json
        else read_table(path, _WANTED, report)
    )
    for place, row in rows:
        listed = row.get("triples")
        for triple in listed if isinstance(listed, list) else [row]:
            names = _names(triple)
            if len(names) != 3 or not all(isinstance(n, str) and n.strip() for n in names):
                found = json.dumps(triple, ensure_ascii=False)[:80]
                raise TriplesError(f"{place}: {found} needs a subject, a relation and an object")
            yield tuple(map(str.strip, names))


def _key(name: str) -> str:
    return "relation" if name.casefold() == "predicate" else name.casefold()


def _names(triple: Any) -> list[Any]:
    if isinstance(triple, dict):
        triple = [{_key(key): v for key, v in sorted(triple.items())}.get(key) for key in _KEYS]
    parts = triple if isinstance(triple, list) else []
    return [part.get("text") if isinstance(part, dict) else part for part in parts]
