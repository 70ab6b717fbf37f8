"""TimeML: events and times marked in the text, and links between their instances after it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..annotation.records import Record
from ..annotation.temporal import CREATION_LINKS, EVENT, TIME, VAGUE, to_class
from ..errors import Report, TriplesError
from .standoff import Arrow
from .xml_files import parse_xml

_MARKS = {"EVENT": ("eid", EVENT), "TIMEX3": ("tid", TIME)}


class TimeMl:
    """One document.

    spans: By `eid` or `tid`.
    events: The `eid` of each `eiid`, whose numbers need not agree.
    """

    def __init__(self, path: Path) -> None:
        root = parse_xml(path.read_bytes(), path)
        if root.tag != "TimeML":
            raise TriplesError(f"{path}: its root is <{root.tag}>; TimeML has <TimeML>")
        self._name, self._root = path.stem, root
        self._parts: list[str] = []
        self._length = 0
        self.spans: dict[str, Record] = {}
        self._read(next(root.iter("TEXT"), root))
        self.text = "".join(self._parts)
        self.events = {
            element.get("eiid", ""): element.get("eventID") or element.get("eid", "")
            for element in root.iter()
            if element.get("eiid")
        }
        self._creation = {
            time.get("tid"): time.get("value")
            for time in root.iter("TIMEX3")
            if time.get("functionInDocument") == "CREATION_TIME"
        }

    def links(self) -> Iterator[Arrow]:
        """Its own TLINKs."""
        for link in self._root.iter("TLINK"):
            source = link.get("eventInstanceID") or link.get("timeID")
            target = link.get("relatedToEventInstance") or link.get("relatedToTime")
            yield Arrow(source, link.get("relType", "").lower(), target)

    def to_record(self, links: Iterable[Arrow], report: Report) -> Record:
        """links: Between ids of any kind."""
        triples, to_creation = [], []
        for source, label, target in links:
            ids = [self.events.get(id_, id_) for id_ in (source, target)]
            found = [self.spans[id_] for id_ in ids if id_ in self.spans]
            if not label:
                report.note("dropped links with no type")
            elif ids[0] == ids[1]:
                report.note("dropped links from an event or a time to itself")
            elif len(found) == 2:
                if label != VAGUE and not to_class(label):
                    report.note(f"links of the unknown type {label!r}, kept as they are")
                triples.append([found[0], label, found[1]])
            elif found and not self._creation.keys().isdisjoint(ids):
                report.note("links to the creation time, which only tlink_c learns")
                is_reversed = ids[0] in self._creation
                to_creation.append(found[0] | {"relation": label, "reversed": is_reversed})
            else:
                report.note("dropped links to an event or a time that is not in the text")
        return {
            "id": self._name,
            "creation_time": next(iter(self._creation.values()), None),
            "text": self.text,
            "entities": list(self.spans.values()),
            "triples": triples,
            CREATION_LINKS: to_creation,
        }

    def _read(self, element: Element) -> None:
        start, first = self._length, len(self._parts)
        self._append(element.text)
        for child in element:
            self._read(child)
            self._append(child.tail)
        if element.tag in _MARKS and "".join(self._parts[first:]).strip():
            key, label = _MARKS[element.tag]
            span = {"start": start, "end": self._length, "label": label}
            self.spans[element.get(key) or f"#{start}"] = span

    def _append(self, text: str | None) -> None:
        self._parts.append(text or "")
        self._length += len(text or "")


def read_timeml(path: Path, report: Report) -> Iterator[tuple[str, Record]]:
    """The document of a file."""
    document, report.place = TimeMl(path), str(path)
    yield str(path), document.to_record(document.links(), report)
