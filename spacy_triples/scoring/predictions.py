"""Pairing another tool's predictions with the gold texts."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotation.records import doc_to_record, record_to_doc, unplaced_triples
from ..errors import Report, TriplesError


def pair_predictions(
    nlp: Language, predicted: Iterable[Doc], gold: Sequence[Doc], report: Report
) -> list[Example]:
    """Match by text, whatever the order and the spacing. A text with no prediction found none."""
    by_text: dict[str, deque[Doc]] = defaultdict(deque)
    for doc in predicted:
        by_text[_letters(doc)].append(doc)
    unused = set(by_text).difference(map(_letters, gold))
    if len(unused) == len(by_text):
        raise TriplesError("no predicted text is among the gold texts; give each its whole text")
    examples = []
    for reference in gold:
        report.place = repr(reference.text[:40])
        if waiting := by_text.get(_letters(reference)):
            found = waiting.popleft() if len(waiting) > 1 else waiting[0]
            examples.append(Example(_respaced(nlp, found, reference.text), reference))
        else:
            report.note("gold texts with no prediction, scored as finding nothing")
            examples.append(Example(nlp.tokenizer(reference.text), reference))
    for letters in sorted(unused):
        report.place = repr(by_text[letters][0].text[:40])
        report.note("predicted texts that are not among the gold texts, left out")
    return examples


def _letters(doc: Doc) -> str:
    return "".join(doc.text.split())


def _respaced(nlp: Language, doc: Doc, text: str) -> Doc:
    """The same annotations on a text that differs only in whitespace."""
    if doc.text == text:
        return doc
    old, new = ([at for at, char in enumerate(t) if not char.isspace()] for t in (doc.text, text))
    moved = dict(zip(old, new, strict=True))

    def move(span: dict[str, Any]) -> dict[str, Any]:
        inside = [moved[at] for at in range(span["start"], span["end"]) if at in moved]
        return {"start": inside[0], "end": inside[-1] + 1, "label": span["label"]}

    record = doc_to_record(doc)
    triples = [
        triple
        | {"subject": move(triple["subject"]), "object": move(triple["object"]), "predicate": None}
        for triple in record.get("triples", ())
    ]
    entities = list(map(move, record.get("entities", ())))
    record = {"text": text, "entities": entities, "triples": triples + unplaced_triples(doc)}
    return record_to_doc(nlp, record, Report())
