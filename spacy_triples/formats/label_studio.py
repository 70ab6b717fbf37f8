"""Label Studio's JSON export: tasks, each with the results of its annotators."""

import re
from collections.abc import Iterator

from ..annotation.records import Record
from ..annotation.schema import expect, objects
from ..errors import Report, TriplesError
from .annotators import RANK, SUPERSEDED
from .standoff import Arrow, Marked, standoff_to_record

_TEXT_KEYS = ("text", "sentence", "content", "body")
_ADDRESS = re.compile(r"(/data/|\w+://)\S+")


def is_label_studio(item: Record) -> bool:
    """Whether a JSON object is a task, or one annotation as cloud storage gets it."""
    if "annotation_id" in item and "annotator" in item and "triples" not in item:
        raise TriplesError("Label Studio leaves relations out of JSON-MIN; export as JSON")
    is_task = isinstance(item.get("data"), dict) and "text" not in item
    return is_task or ("result" in item and isinstance(item.get("task"), dict))


class LabelStudioTasks:
    """Converts the tasks of one export, which does not say what field of a task was shown."""

    def __init__(self) -> None:
        self._text_key = ""

    def __call__(self, item: Record, report: Report) -> Record | None:
        """Our record for one task, or None if nobody finished it."""
        task = item
        if "result" in item:
            task = expect(item.get("task"), dict, '"task"') | {"annotations": [item]}
        annotation = _choose(objects(task, "annotations") or objects(task, "completions"), report)
        if annotation is None:
            return None
        spans, arrows = _results(annotation, report)
        data = dict(expect(task.get("data"), dict, '"data"'))
        key = _text_key(data, spans, self._text_key)
        if spans:
            self._text_key = key
        record = standoff_to_record(data.pop(key), spans, arrows, report)
        others = {name: value for name, value in (("id", task.get("id")), ("meta", data)) if value}
        return others | record | {RANK: _rank(annotation)}


def _choose(annotations: list[Record], report: Report) -> Record | None:
    done = [one for one in annotations if not (one.get("was_cancelled") or one.get("skipped"))]
    if not done:
        report.note(f"dropped tasks that were {'skipped' if annotations else 'not submitted'}")
        return None
    report.note(SUPERSEDED, len(done) - 1)
    return max(reversed(done), key=_rank)


def _rank(annotation: Record) -> tuple[bool, str]:
    return bool(annotation.get("ground_truth")), str(annotation.get("updated_at") or "")


def _results(annotation: Record, report: Report) -> tuple[list[Marked], list[Arrow]]:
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
    return spans, arrows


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


def _text_key(data: Record, spans: list[Marked], usual: str) -> str:
    """The field that has the spans, or else the one that had those of earlier tasks."""
    fields = {k: v for k, v in data.items() if isinstance(v, str) and not _ADDRESS.fullmatch(v)}
    if not fields:
        raise TriplesError('"data" holds no text; put the text itself there, not its address')
    covered = [(s.text, s.pieces[0][0]) for s in spans[:20] if isinstance(s.text, str)]
    return max(
        fields,
        key=lambda key: (
            sum(type(at) is int and fields[key][at:].startswith(part) for part, at in covered),
            sum(part.strip() in fields[key] for part, _ in covered),
            key == usual,
            key.casefold() in _TEXT_KEYS,
            len(fields[key]),
        ),
    )
