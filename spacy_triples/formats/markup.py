"""The starter corpus's format: one text a line, with its annotation inline.

[Ada](P1) joined [Acme](O1). => P1 works_for O1
"""

import re
from collections.abc import Iterable, Iterator

from ..annotation.records import Record
from ..errors import TriplesError, located

_TYPES = {"P": "PERSON", "O": "ORG", "L": "PLACE", "W": "WORK"}
_MENTION = re.compile(r"\[([^\[\]]+)\]\(([POLW]\d+)\)")


def read_markup(lines: Iterable[str], name: str) -> Iterator[tuple[str, Record]]:
    """Each record with its place. Empty lines and those that start with `#` are skipped."""
    for number, line in enumerate(lines, start=1):
        if line.strip() and not line.startswith("#"):
            place = f"{name}, line {number}"
            with located(place):
                record = _parse(line.strip())
            yield place, record


def _parse(line: str) -> Record:
    marked, _, listed = line.partition("=>")
    text = ""
    entities: dict[str, Record] = {}
    *parts, rest = _MENTION.split(marked.rstrip())
    for before, mention, key in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if key in entities:
            raise TriplesError(f"{key} marks two mentions; give each its own number")
        start = len(text) + len(before)
        text += before + mention
        entities[key] = {"start": start, "end": len(text), "label": _TYPES[key[0]]}
    text += rest
    if "](" in text:
        raise TriplesError("a mention is malformed; write it as [Ada](P1), with P, O, L or W")
    triples = []
    for triple in filter(None, map(str.split, listed.split(";"))):
        if len(triple) != 3 or triple[0] not in entities or triple[2] not in entities:
            raise TriplesError(
                f"{' '.join(triple)!r} is not a triple of marked mentions, as in P1 works_for O1"
            )
        triples.append([entities[triple[0]], triple[1], entities[triple[2]]])
    return {"text": text, "entities": list(entities.values()), "triples": triples}
