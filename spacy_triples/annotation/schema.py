"""Checking a JSON record, and resolving its annotations to character offsets."""

import reprlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..errors import Report, TriplesError
from .mentions import MentionFinder

UNTYPED = "ENTITY"


class Mention(NamedTuple):
    """A labelled stretch of characters."""

    start: int
    end: int
    label: str


class Link(NamedTuple):
    """A triple whose arguments are Mentions."""

    subject: Mention
    relation: str
    object: Mention
    score: float
    source: str
    predicate: Mention | None


def expect[T](value: Any, kind: type[T], name: str) -> T:
    """Return a JSON value if it is of that kind; else say what was found instead."""
    if type(value) is not kind:
        kinds = {str: "a string", int: "a whole number", list: "a list", dict: "an object"}
        found = "missing" if value is None else reprlib.repr(value)
        raise TriplesError(f"{name} must be {kinds[kind]}, but is {found}")
    return value


def read_mentions(record: Mapping[str, Any], key: str, label: str, report: Report) -> list[Mention]:
    """The spans listed under a key. Those without a label get `label`."""
    items = [] if record.get(key) is None else expect(record[key], list, f'"{key}"')
    return [_mention(record["text"], item, label, report) for item in items]


def read_links(record: Mapping[str, Any], entities: list[Mention], report: Report) -> list[Link]:
    """The triples of a record, each once. Arguments given as strings are looked up."""
    text = record["text"]
    triples = [_as_object(item) for item in expect(record["triples"], list, '"triples"')]
    labels = {(entity.start, entity.end): entity.label for entity in entities}
    names = (t[role] for t in triples if _is_strings(t) for role in ("subject", "object"))
    finder = MentionFinder(text, names, labels)
    links: dict[Link, None] = {}
    for triple in triples:
        relation = expect(triple.get("relation"), str, 'a triple\'s "relation"').strip()
        if not relation:
            raise TriplesError('a triple\'s "relation" is empty; name it or remove the triple')
        if _is_strings(triple):
            places = finder.find(triple["subject"], triple["object"], report)
            if places is None:
                continue
            arguments = [Mention(*place, "") for place in places]
        else:
            arguments = [
                _mention(text, triple.get(role), "", report, f'a triple\'s "{role}"')
                for role in ("subject", "object")
            ]
        subject, object_ = (
            Mention(start, end, label or labels.get((start, end), UNTYPED))
            for start, end, label in arguments
        )
        stated = triple.get("predicate")
        predicate = None if stated is None else _mention(text, stated, "", report, '"predicate"')
        source = expect(triple.get("source") or "", str, '"source"')
        link = Link(subject, relation, object_, _score(triple), source, predicate)
        if link in links:
            report.note("repeated triples, kept once")
        links[link] = None
    return list(links)


def _as_object(triple: Any) -> dict[str, Any]:
    if isinstance(triple, list | tuple) and len(triple) == 3:
        return dict(zip(("subject", "relation", "object"), triple, strict=True))
    if not isinstance(triple, dict):
        raise TriplesError(
            f"a triple must be [subject, relation, object] or an object with those keys, "
            f"but is {reprlib.repr(triple)}"
        )
    return triple


def _is_strings(triple: Mapping[str, Any]) -> bool:
    return isinstance(triple.get("subject"), str) and isinstance(triple.get("object"), str)


def _score(triple: Mapping[str, Any]) -> float:
    score = triple.get("score")
    if score is None:
        return 1.0
    if not isinstance(score, int | float) or not 0 <= score <= 1:
        raise TriplesError(f'"score" must be a number from 0 to 1, but is {reprlib.repr(score)}')
    return float(score)


def _mention(text: str, item: Any, label: str, report: Report, name: str = "a span") -> Mention:
    span = expect(item, dict, name)
    start, end = (expect(span.get(key), int, f'"{key}" of {name}') for key in ("start", "end"))
    if not 0 <= start < end <= len(text):
        raise TriplesError(
            f"{name} runs from {start} to {end}, but the text has {len(text)} characters; "
            f"offsets count characters from 0 and exclude the end"
        )
    covered = text[start:end]
    if span.get("text") not in (None, covered):
        raise TriplesError(
            f"characters {start} to {end} are {reprlib.repr(covered)}, not "
            f'{reprlib.repr(span["text"])}; correct the offsets or the "text" of {name}'
        )
    trimmed = covered.strip()
    if not trimmed:
        raise TriplesError(f"{name} from {start} to {end} is only whitespace; correct the offsets")
    if trimmed != covered:
        report.note("spans trimmed of whitespace")
        start += covered.index(trimmed)
    return Mention(start, start + len(trimmed), expect(span.get("label") or label, str, '"label"'))
