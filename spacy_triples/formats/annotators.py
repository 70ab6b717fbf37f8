"""One annotation per text, from tools that export a record per annotator."""

from collections.abc import Iterator

from ..annotation.records import Record
from ..errors import Report


class LatestAnnotations:
    """Keeps the last record of each text, unless that is one that nobody annotated."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._by_text: dict[str, tuple[str, Record]] = {}

    def add(self, record: Record) -> None:
        """Take the record at the report's place."""
        _, earlier = self._by_text.get(record["text"], ("", {}))
        if earlier:
            self._report.note("dropped annotations of a text besides its last")
        if "entities" in record or "entities" not in earlier:
            self._by_text[record["text"]] = (self._report.place, record)

    def __iter__(self) -> Iterator[tuple[str, Record]]:
        return iter(self._by_text.values())
