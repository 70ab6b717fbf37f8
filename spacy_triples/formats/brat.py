"""brat's stand-off files: a `.txt` and an `.ann` for each document."""

import re
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from ..annotation.records import Record
from ..errors import Report, TriplesError, located
from .files import read_lines
from .standoff import Arrow, Marked, standoff_to_record

_SPAN = re.compile(r"(\S+) (\d{1,15} \d{1,15}(?:;\d{1,15} \d{1,15})*)(?:\t(.*))?")
_SIDE_NOTES = frozenset("AMN#")


def partner(path: Path, suffix: str) -> Path | None:
    """The other file of a document, if it is there."""
    candidates = (path.with_suffix(spelling) for spelling in (suffix, suffix.upper()))
    return next((file for file in candidates if file.is_file()), None)


def read_brat(path: Path, report: Report) -> Iterator[tuple[str, Record]]:
    """The document that either of its two files belongs to."""
    text_file, ann_file = partner(path, ".txt"), partner(path, ".ann")
    if text_file is None or ann_file is None:
        raise TriplesError(f"{path}: brat needs a .txt and an .ann file of this name side by side")
    record: Record = {"id": path.stem, "text": "".join(read_lines(text_file))}
    annotations = _Annotations(report)
    for number, line in enumerate(read_lines(ann_file), start=1):
        report.place = f"{ann_file}, line {number}"
        if line.strip():
            with located(report.place):
                annotations.add(line.rstrip("\r\n"))
    report.place = str(ann_file)
    # brat makes an empty .ann for a document that nobody has annotated.
    if annotations.spans or annotations.arrows:
        record |= standoff_to_record(record["text"], annotations.spans, annotations.links(), report)
    yield report.place, record


class _Annotations:
    def __init__(self, report: Report) -> None:
        self.spans: list[Marked] = []
        self.arrows: list[Arrow] = []
        self._triggers: dict[str, str] = {}
        self._report = report

    def add(self, line: str) -> None:
        id_, _, rest = line.partition("\t")
        kind, words = id_[:1], rest.partition("\t")[0].split()
        roles = [word.rpartition(":") for word in words]
        if kind == "T" and (span := _SPAN.fullmatch(rest)):
            label, offsets, text = span.groups()
            pieces = [(int(a), int(b)) for a, b in map(str.split, offsets.split(";"))]
            self.spans.append(Marked(id_, pieces, label, text))
        elif kind == "R" and len(words) == 3:
            (_, _, subject), (_, _, object_) = sorted(roles[1:], key=lambda role: role[0] == "Arg2")
            self.arrows.append(Arrow(subject, words[0], object_))
        elif kind == "E" and words:
            self._triggers[id_] = roles[0][2]
            self._report.note("events, read as their trigger")
            self._report.note("roles of events, each a link from the trigger", len(roles) - 1)
            # A role that is filled twice is numbered, as in Site2; Arg1 and Arg2 are two roles.
            self.arrows += (
                Arrow(id_, re.sub(r"(?<!^Arg)\d$", "", role), to) for role, _, to in roles[1:]
            )
        elif kind == "*" and words:
            self.arrows += (Arrow(a, words[0], b) for a, b in combinations(words[1:], 2))
        elif kind in _SIDE_NOTES and words:
            self._report.note("dropped attributes, normalizations and notes")
        else:
            raise TriplesError(
                "not a brat annotation; a span is an id such as T1, a tab, "
                "its type, start and end, a tab, and its text"
            )

    def links(self) -> Iterator[Arrow]:
        for subject, label, object_ in self.arrows:
            yield Arrow(
                self._triggers.get(subject, subject), label, self._triggers.get(object_, object_)
            )
