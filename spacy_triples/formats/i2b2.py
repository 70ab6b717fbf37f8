"""The XML of the i2b2 2012 challenge: a clinical note, and stand-off tags."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..annotation.records import Record
from ..annotation.temporal import EVENT, TIME
from ..errors import Report, TriplesError, located
from .standoff import Arrow, Marked, standoff_to_record
from .xml_files import parse_xml

_LABELS = {"EVENT": EVENT, "TIMEX3": TIME, "SECTIME": TIME}
_BARE_AMPERSAND = re.compile(rb"&(?!#?\w+;)")


def read_i2b2(path: Path, report: Report) -> Iterator[tuple[str, Record]]:
    """The note of a file."""
    report.place = str(path)
    note, opening, tags = path.read_bytes().rpartition(b"<TAGS>")
    # The tags quote the note without escaping it.
    tags, bare = _BARE_AMPERSAND.subn(b"&amp;", tags)
    report.note("bare ampersands in tags, read as text", bare)
    root = parse_xml(note + opening + tags, path)
    if (text := root.findtext("TEXT")) is None:
        raise TriplesError(f"{path}: it has no <TEXT>, which holds the note in i2b2's format")
    with located(str(path)):
        spans = [_span(tag) for tag in root.iter() if tag.tag in _LABELS]
        arrows = [
            Arrow(link.get("fromID"), link.get("type", "").lower(), link.get("toID"))
            for link in root.iter("TLINK")
        ]
        typed = [arrow for arrow in arrows if arrow.label]
        report.note("dropped links with no type", len(arrows) - len(typed))
        record = standoff_to_record(text, spans, typed, report)
    yield str(path), {"id": path.stem} | record


def _span(tag: Element) -> Marked:
    try:
        place = int(tag.get("start", "")), int(tag.get("end", ""))
    except ValueError:
        raise TriplesError(f'{tag.get("id")} needs whole numbers as "start" and "end"') from None
    return Marked(tag.get("id"), [place], _LABELS[tag.tag], tag.get("text"))
