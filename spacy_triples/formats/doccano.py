"""doccano's JSONL export: spans by offsets, and relations between their ids."""

from typing import Any

from ..annotation.records import Record
from ..annotation.schema import expect, objects
from ..errors import Report, TriplesError
from .standoff import Arrow, Marked, standoff_to_record

_OWN_KEYS = ("entities", "relations", "label", "labels")


def is_doccano(item: Record) -> bool:
    """Whether a JSON object comes from a sequence labelling project, with relations or without."""
    if "text" not in item and not isinstance(item.get("data"), str):
        return False
    spans = _spans(item)
    if not spans:
        return item.get("relations") == [] == item.get("entities")
    return isinstance(spans[0], list) or (isinstance(spans[0], dict) and "start_offset" in spans[0])


def doccano_to_record(item: Record, report: Report) -> Record:
    """Our record for one text. doccano also exports the texts that nobody has opened."""
    text_key = "text" if "text" in item else "data"
    text = expect(item.get(text_key), str, '"text"')
    others = {k: v for k, v in item.items() if k not in (*_OWN_KEYS, text_key)}
    spans = [_span(span) for span in _spans(item)]
    arrows = [
        Arrow(relation.get("from_id"), relation.get("type"), relation.get("to_id"))
        for relation in objects(item, "relations")
    ]
    if not spans and not arrows:
        return others | {"text": text}
    record = others | standoff_to_record(text, spans, arrows, report, utf16=True)
    if "relations" not in item:
        del record["triples"]
    return record


def _spans(item: Record) -> list[Any]:
    lists = (item.get(key) for key in _OWN_KEYS if key != "relations")
    return next((spans for spans in lists if spans and isinstance(spans, list)), [])


def _span(span: Any) -> Marked:
    if isinstance(span, list) and len(span) == 3:
        return Marked(None, [(span[0], span[1])], span[2])
    if not isinstance(span, dict):
        raise TriplesError("a span must be [start, end, label] or an object with its offsets")
    pieces = [(span.get("start_offset"), span.get("end_offset"))]
    return Marked(span.get("id"), pieces, span.get("label"), span.get("text"))
