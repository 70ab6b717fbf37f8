"""Label Studio's JSON export: tasks, each with the results of its annotators."""

from collections.abc import Iterator

from ..annotation.records import Record
from ..annotation.schema import expect, objects
from ..errors import Report, TriplesError
from .standoff import Arrow, Marked, standoff_to_record


def is_label_studio(item: Record) -> bool:
    """Whether a JSON object is a task, or one annotation as cloud storage gets it."""
    if "annotation_id" in item and "annotator" in item and "triples" not in item:
        raise TriplesError("Label Studio leaves relations out of JSON-MIN; export as JSON")
    is_task = isinstance(item.get("data"), dict) and "text" not in item
    return is_task or ("result" in item and isinstance(item.get("task"), dict))


def label_studio_to_record(item: Record, report: Report) -> Record | None:
    """Our record for one task, or None if nobody finished it."""
    task = item["task"] | {"annotations": [item]} if "result" in item else item
    annotation = _choose(objects(task, "annotations") or objects(task, "completions"), report)
    if annotation is None:
        return None
    spans: list[Marked] = []
    arrows: list[Arrow] = []
    for result in objects(annotation, "result"):
        kind = result.get("type")
        if kind == "relation":
            arrows += _arrows(result, report)
        elif kind == "labels":
            spans.append(_span(result, report))
        elif kind in ("hypertextlabels", "paragraphlabels"):
            raise TriplesError(
                f'spans of the type "{kind}" have no offsets in a plain text; '
                f"annotate with <Text> and <Labels>"
            )
        else:
            report.note(f"dropped results of the type {kind!r}, which are not spans or relations")
    data = dict(expect(task.get("data"), dict, '"data"'))
    record = standoff_to_record(data.pop(_text_key(data, spans)), spans, arrows, report)
    return {key: value for key, value in (("id", task.get("id")), ("meta", data)) if value} | record


def _choose(annotations: list[Record], report: Report) -> Record | None:
    done = [one for one in annotations if not (one.get("was_cancelled") or one.get("skipped"))]
    if not done:
        report.note(f"dropped tasks that were {'skipped' if annotations else 'not submitted'}")
        return None
    report.note("dropped annotations of a task besides its ground truth or latest", len(done) - 1)
    return max(
        reversed(done),
        key=lambda one: (bool(one.get("ground_truth")), str(one.get("updated_at") or "")),
    )


def _span(result: Record, report: Report) -> Marked:
    value = expect(result.get("value"), dict, 'a span\'s "value"')
    first, *others = expect(value.get("labels") or [""], list, 'a span\'s "labels"')
    report.note("dropped labels of a span after its first", len(others))
    pieces = [(value.get("start"), value.get("end"))]
    return Marked(result.get("id"), pieces, first, value.get("text"))


def _arrows(result: Record, report: Report) -> Iterator[Arrow]:
    ends, direction = (result.get("from_id"), result.get("to_id")), result.get("direction")
    labels = expect(result.get("labels") or [""], list, 'a relation\'s "labels"')
    report.note("further labels of one arrow, each a link of its own", len(labels) - 1)
    report.note("arrows that point left, turned round", direction == "left")
    report.note("arrows that point both ways, a link each way", direction == "bi")
    for label in labels:
        if direction != "left":
            yield Arrow(ends[0], label, ends[1])
        if direction in ("left", "bi"):
            yield Arrow(ends[1], label, ends[0])


def _text_key(data: Record, spans: list[Marked]) -> str:
    """The export does not say which field was shown, so take the one that has the spans."""
    covered = [span.text.strip() for span in spans if isinstance(span.text, str)]
    fields = {key: value for key, value in data.items() if isinstance(value, str)}
    if not fields:
        raise TriplesError('"data" holds no text')
    key = max(
        fields,
        key=lambda key: (
            sum(part in fields[key] for part in covered[:20]),
            key.casefold() == "text",
            len(fields[key]),
        ),
    )
    if fields[key].startswith(("/data/", "http://", "https://", "s3://", "gs://")) and (
        len(fields[key].split()) == 1
    ):
        raise TriplesError(f'"{key}" is an address, not the text; put the text there')
    return key
