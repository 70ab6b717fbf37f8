"""CPIE's table: a text, and then a triple in each cell of its row."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..annotation.records import Record
from ..errors import Report, TriplesError
from .tables import WantedColumns, read_table

_TEXT, _TRIPLES = "文本内容", "文本关系"
_SPAN = r"\{\s*\[\s*(\d+)\s*,\s*(\d+)\s*\]\s*,([^{}]+)\}"
_TRIPLE = re.compile(rf"\s*{_SPAN}\s*,\s*{_SPAN}\s*,([^{{}}]+)")
WANTED = WantedColumns(
    lambda names: _TEXT in names and any(name.startswith(_TRIPLES) for name in names),
    f'found no header with "{_TEXT}" and "{_TRIPLES}1"; add it',
)


def read_cpie(path: Path, report: Report) -> Iterator[tuple[str, Record]]:
    """One record per row. Its offsets include their end, and ours do not."""
    for place, row in read_table(path, WANTED, report):
        text, triples = row.pop(_TEXT), []
        # Some rows run past the header, and a column without a name is called by its number.
        cells = [row.pop(name) for name in list(row) if name.startswith((_TRIPLES, "#"))]
        for cell in filter(str.strip, cells):
            if not (match := _TRIPLE.fullmatch(cell.strip())):
                raise TriplesError(
                    f"{place}: {cell[:60]!r} is not one triple; write it as "
                    f"{{[FIRST, LAST],TYPE}},{{[FIRST, LAST],TYPE}},RELATION"
                )
            subject, object_ = (
                {"start": int(first), "end": int(last) + 1, "label": label.strip()}
                for first, last, label in (match.groups()[:3], match.groups()[3:6])
            )
            triples.append({"subject": subject, "relation": match[7], "object": object_})
        yield place, row | {"text": text, "triples": triples}
