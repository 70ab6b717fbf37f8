"""Tables with a triple per row."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..annotation.records import Record
from ..errors import Report, TriplesError, located
from .tables import WantedColumns, read_table

# The names that a column may have, best first, without case, spaces or underscores.
_ARGUMENTS = {
    "subject": ("subject", "subj", "head", "headentity", "entity1", "e1", "arg1", "source"),
    "object": ("object", "obj", "tail", "tailentity", "entity2", "e2", "arg2", "target"),
}
_PARTS = {"": ("", "text"), "label": ("type", "label"), "start": ("start",), "end": ("end",)}
_NAMES = {
    "text": ("text", "sentence", "document", "context"),
    "relation": ("relation", "predicate", "relationtype", "relationship", "rel", "label", "type"),
} | {
    role + part: tuple(name + ending for name in names for ending in endings)
    for role, names in _ARGUMENTS.items()
    for part, endings in _PARTS.items()
}
_TRIPLE = ("subject", "relation", "object")


def _names_a_triple(header: Iterable[str]) -> bool:
    return {"text", *_TRIPLE} <= _columns(tuple(header)).keys()


WANTED = WantedColumns(
    _names_a_triple,
    'found neither JSON nor a table whose header names "text", "subject", "relation" and "object"; '
    "add that header, or export from your annotation tool as JSON",
)


def read_triple_rows(path: Path, report: Report) -> Iterator[tuple[str, Record]]:
    """One record per text, wherever its rows stand."""
    records: dict[str, tuple[str, Record]] = {}
    text = None
    for place, row in read_table(path, WANTED, report):
        report.place = place
        with located(place):
            if not WANTED.found_in(list(row)):
                raise TriplesError(WANTED.complaint)
            taken = ((key, row.pop(name)) for key, name in _columns(tuple(row)).items())
            cells = {key: "" if cell is None else str(cell) for key, cell in taken}
            if cells["text"].strip():
                text = cells["text"]
            elif text is None:
                raise TriplesError("the text is empty; fill it in")
            else:
                report.note("rows with no text, given the text above them")
            triples = _triples(cells)
        _, record = records.setdefault(text, (place, row | {"text": text, "triples": []}))
        record["triples"] += triples
        differing = any(cell not in ("", None, record.get(name)) for name, cell in row.items())
        report.note(
            "dropped values of other columns that differ from a text's first row", differing
        )
    _unify_case(records.values(), report)
    yield from records.values()


@lru_cache(maxsize=64)
def _columns(header: tuple[str, ...]) -> dict[str, str]:
    """For each of our keys that the header has, its name there."""
    plain = {re.sub(r"[\s_-]", "", name).casefold(): name for name in reversed(header)}
    return {
        key: plain[found[0]]
        for key, names in _NAMES.items()
        if (found := [name for name in names if name in plain])
    }


def _triples(cells: dict[str, str]) -> list[Record]:
    missing = [key for key in _TRIPLE if not cells[key].strip()]
    if len(missing) == len(_TRIPLE):
        return []
    if missing:
        raise TriplesError(
            f"the {missing[0]} is empty; fill it in, or leave subject, relation and object all "
            f"empty for a text that states no relation. In CSV, a text with commas needs quotes"
        )
    return [{role: _argument(cells, role) for role in _ARGUMENTS} | {"relation": cells["relation"]}]


def _argument(cells: dict[str, str], role: str) -> Record:
    argument: Record = {"text": cells[role].strip(), "label": cells.get(role + "label", "").strip()}
    for edge in ("start", "end"):
        if offset := cells.get(role + edge, "").strip().removesuffix(".0"):
            if not offset.isdecimal():
                raise TriplesError(f"the {role}'s {edge} must be a whole number, not {offset!r}")
            argument[edge] = int(offset)
    return argument


def _unify_case(records: Iterable[tuple[str, Record]], report: Report) -> None:
    """Spreadsheets capitalize what is typed, which would make two labels of one."""
    uses: dict[tuple[str, str], list[tuple[str, Any]]] = defaultdict(list)
    for place, record in records:
        for triple in record["triples"]:
            for holder, key in [(triple, "relation"), *((triple[r], "label") for r in _ARGUMENTS)]:
                uses[key, holder[key].strip().casefold()].append((place, holder))
    for (key, _), found in uses.items():
        ((usual, _),) = Counter(holder[key].strip() for _, holder in found).most_common(1)
        for report.place, holder in found:
            if holder[key].strip() != usual:
                report.note(f"labels in another letter case, taken as {usual!r}")
                holder[key] = usual
