"""One annotation per text, from tools that export a record per annotator."""

from collections.abc import Iterator
from typing import Any

from ..annotation.records import Record
from ..errors import Report

SUPERSEDED = "dropped annotations of a text besides its best or latest"
# In a record, what puts it before others of its text. It is removed here.
RANK = "spacy_triples.rank"


class LatestAnnotations:
    """Keeps one record of each text: of the most fully annotated, the last."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._by_text: dict[str, tuple[tuple[Any, ...], str, Record]] = {}

    def add(self, record: Record) -> None:
        """Take the record at the report's place."""
        rank = ("triples" in record, "entities" in record, *record.pop(RANK, ()))
        earlier = self._by_text.get(record["text"])
        self._report.note(SUPERSEDED, earlier is not None)
        if earlier is None or rank >= earlier[0]:
            self._by_text[record["text"]] = (rank, self._report.place, record)

    def __iter__(self) -> Iterator[tuple[str, Record]]:
        return ((place, record) for _, place, record in self._by_text.values())
