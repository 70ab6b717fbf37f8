"""MATRES and TimeBank-Dense: lists of links between the events of TimeML files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..annotation.records import Record
from ..annotation.temporal import VAGUE
from ..errors import Report, TriplesError
from .files import read_lines
from .standoff import Arrow
from .timeml import TimeMl

_DENSE_LABELS = {"b": "before", "a": "after", "i": "includes", "ii": "is_included"}
_DENSE_LABELS |= {"s": "simultaneous", "v": VAGUE}
_ROWS = {
    "matres": (
        r"(?P<doc>\S+?) (?P<first>.+?) (?P<second>.+?) (?P<source>\d+) (?P<target>\d+) "
        r"(?P<label>before|after|equal|vague)",
        "a document, two verbs, their instance numbers and a label",
    ),
    "tbdense": (
        r"(?P<doc>\S+?) (?P<source>[et]\w+) (?P<target>[et]\w+) (?P<label>ii|[baisv])",
        "a document, two ids and one of b, a, i, ii, s and v",
    ),
}
_PATTERNS = {
    name: re.compile(row.replace(" ", r"\s*[\t,; ]\s*"), re.IGNORECASE)
    for name, (row, _) in _ROWS.items()
}
_LONGEST_ROW = 300


def detect_link_list(start: bytes) -> str | None:
    """The format of a file that starts like this, if it is one of the two."""
    first = start.decode("utf-8-sig", "replace").strip().partition("\n")[0]
    return next((name for name in _ROWS if _match(name, first)), None)


def read_link_list(
    path: Path, format: str, texts: Path, report: Report
) -> Iterator[tuple[str, Record]]:
    """Each document of the list, with these links in place of its own.

    texts: A folder with the TimeML files somewhere under it.
    """
    rows = defaultdict(list)
    for number, line in enumerate(read_lines(path), start=1):
        if row := _match(format, line):
            rows[row["doc"]].append(row)
        elif line.strip(",; \t\r\n"):
            raise TriplesError(f"{path}, line {number}: a row must have {_ROWS[format][1]}")
    files = {file.stem: file for file in sorted(texts.rglob("*.tml", case_sensitive=False))}
    if files.keys().isdisjoint(rows):
        raise TriplesError(
            f"{path}: its TimeML files, such as {next(iter(rows), 'NAME')}.tml, are not under "
            f"{texts}; put them there, or run `convert` with --texts FOLDER"
        )
    for name, own in rows.items():
        report.place = f"{path}, document {name}"
        if name not in files:
            report.note("dropped links whose TimeML file is missing", len(own))
            continue
        document = TimeMl(files[name])
        links = _matres_links(own, document, report) if format == "matres" else _dense_links(own)
        yield report.place, document.to_record(links, report)


def _match(format: str, line: str) -> re.Match[str] | None:
    line = line.strip()
    return _PATTERNS[format].fullmatch(line) if len(line) <= _LONGEST_ROW else None


def _dense_links(rows: list[re.Match[str]]) -> Iterator[Arrow]:
    for row in rows:
        source, label, target = map(str.lower, row.group("source", "label", "target"))
        yield Arrow(source, _DENSE_LABELS[label], target)


def _matres_links(rows: list[re.Match[str]], document: TimeMl, report: Report) -> Iterator[Arrow]:
    for row in rows:
        source, target = (f"ei{number}" for number in row.group("source", "target"))
        spans = [document.spans.get(document.events.get(id_, "")) for id_ in (source, target)]
        if any(
            span and verb.casefold() not in document.text[span["start"] : span["end"]].casefold()
            for span, verb in zip(spans, row.group("first", "second"), strict=True)
        ):
            report.note("dropped links whose verb is another word in the TimeML file")
        else:
            yield Arrow(source, row["label"].lower(), target)
