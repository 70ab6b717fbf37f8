"""Prodigy's JSONL export, from its `rel.manual` and span recipes."""

from ..annotation.records import Record
from ..annotation.schema import expect, objects
from ..errors import Report
from .standoff import Arrow, Marked, standoff_to_record

_OWN_KEYS = ("tokens", "spans", "relations", "answer", "config")


def is_prodigy(item: Record) -> bool:
    """Whether a JSON object is one of Prodigy's tasks."""
    return "text" in item and ("spans" in item or "_input_hash" in item or _has_head_spans(item))


def _has_head_spans(item: Record) -> bool:
    relations = item.get("relations")
    return isinstance(relations, list) and any(
        isinstance(relation, dict) and "head_span" in relation for relation in relations
    )


def prodigy_to_record(item: Record, report: Report) -> Record | None:
    """Our record for one task, or None unless it was accepted."""
    if (answer := item.get("answer", "accept")) != "accept":
        report.note(f"dropped tasks with the answer {answer!r}")
        return None
    spans = [_span(span) for span in objects(item, "spans")]
    known = {span.id for span in spans}
    arrows = []
    for relation in objects(item, "relations"):
        # An arrow may end on a bare token, which is listed only here.
        head, child = (
            _span(expect(relation.get(key), dict, f'a relation\'s "{key}"'))
            for key in ("head_span", "child_span")
        )
        for span in (head, child):
            if span.id not in known:
                known.add(span.id)
                spans.append(span)
        arrows.append(Arrow(head.id, relation.get("label"), child.id))
    record = standoff_to_record(expect(item.get("text"), str, '"text"'), spans, arrows, report)
    if "relations" not in item:
        del record["triples"]
    others = {k: v for k, v in item.items() if k not in _OWN_KEYS and not k.startswith("_")}
    return others | record


def _span(span: Record) -> Marked:
    start, end = span.get("start"), span.get("end")
    return Marked(f"{start} {end}", [(start, end)], span.get("label"), span.get("text"))
