"""DyGIE's format: a document's tokens by sentence, with inclusive offsets from its start."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from ..annotation.records import Record
from ..annotation.schema import expect
from ..errors import Report, TriplesError
from .tokens import Tokens

_OWN_KEYS = ("sentences", "ner", "relations", "events", "clusters")
# What DyGIE and PURE write beside the gold annotations.
_PREDICTED = ("predicted_ner", "predicted_relations")


def is_dygie(item: Record) -> bool:
    """Whether a JSON object is one of DyGIE's documents."""
    return "sentences" in item and "text" not in item


def dygie_to_record(item: Record, report: Report) -> Record:
    """Our record for one document. Coreference goes under "clusters", by characters."""
    tokens = Tokens(expect(item.get("sentences"), list, '"sentences"'))
    ner, relations = "ner", "relations"
    if not item.keys().isdisjoint(_PREDICTED):
        report.note("documents with predictions, read instead of their gold annotations")
        ner, relations = _PREDICTED

    def span(first: Any, last: Any, label: Any = "") -> Record:
        return tokens.span(
            expect(first, int, "an offset"), expect(last, int, "an offset") + 1, label
        )

    record = {key: value for key, value in item.items() if key not in _OWN_KEYS + _PREDICTED}
    record |= {"text": tokens.text, "entities": [span(*row) for row in _rows(item, ner, 3)]}
    if relations in item:
        rows = _rows(item, relations, 5)
        record["triples"] = [[span(*row[:2]), row[4], span(*row[2:4])] for row in rows]
    report.note("dropped events", sum(1 for _ in _rows(item, "events", 1)))
    if item.get("clusters"):
        mentions = ([span(*row) for row in cluster] for cluster in _groups(item, "clusters", 2))
        record["clusters"] = [[[m["start"], m["end"]] for m in cluster] for cluster in mentions]
    return record


def _rows(item: Record, key: str, width: int) -> Iterator[list[Any]]:
    return chain.from_iterable(_groups(item, key, width))


def _groups(item: Record, key: str, width: int) -> Iterator[list[list[Any]]]:
    for group in expect(item.get(key) or [], list, f'"{key}"'):
        rows = expect(group, list, f'each of "{key}"')
        if not all(isinstance(row, list) and len(row) >= width for row in rows):
            raise TriplesError(f'each annotation in "{key}" must be a list of {width} values')
        yield [row[:width] for row in rows]
