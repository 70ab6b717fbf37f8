"""Checking a JSON record, and resolving its annotations to character offsets."""

import re
import reprlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

lazy from spacy.tokens import Doc

from ..errors import Report, TriplesError
lazy from .mentions import MentionFinder
lazy from .triple import Triple

UNTYPED = "ENTITY"
_ROLES = ("subject", "object")
_NO_RELATION = frozenset(("norelation", "norel", "none", "na", "notrelated", "unrelated"))


class Mention(NamedTuple):
    """A labelled stretch of characters."""

    start: int
    end: int
    label: str


class _Name(NamedTuple):
    """An argument that is given without offsets."""

    text: str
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


def objects(item: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    """The list of objects under a key, which may be missing."""
    members = [] if item.get(key) is None else expect(item[key], list, f'"{key}"')
    return [expect(member, dict, f'each of "{key}"') for member in members]


def read_mentions(record: Mapping[str, Any], key: str, label: str, report: Report) -> list[Mention]:
    """The spans listed under a key. Those without a label get `label`."""
    return [_mention(record["text"], item, label, report) for item in objects(record, key)]


def read_links(
    record: Mapping[str, Any], doc: Doc, entities: list[Mention], report: Report
) -> tuple[list[Link], list[tuple[str, str, str]]]:
    """The triples of a record, each once, and those whose names are not in its text."""
    text = record["text"]
    triples = [_as_object(item) for item in expect(record["triples"], list, '"triples"')]
    labels = {(entity.start, entity.end): entity.label for entity in entities}
    arguments = [[_argument(text, triple, role, report) for role in _ROLES] for triple in triples]
    names = (a.text for pair in arguments for a in pair if isinstance(a, _Name))
    finder = MentionFinder(doc, names, labels, report)
    relations = list(map(_relation, triples))
    listed = {(a, relation, b) for (a, b), relation in zip(arguments, relations, strict=True)}
    links: dict[Link, None] = {}
    unplaced = []
    for triple, relation, pair in zip(triples, relations, arguments, strict=True):
        places = finder.find(
            (a.text if isinstance(a, _Name) else a[:2] for a in pair),
            is_mutual=(pair[1], relation, pair[0]) in listed,
        )
        if places is None:
            first, second = (a.text if isinstance(a, _Name) else text[a[0] : a[1]] for a in pair)
            unplaced.append((first, relation, second))
            continue
        subject, object_ = (
            Mention(*place, argument.label or labels.get(place, UNTYPED))
            for place, argument in zip(places, pair, strict=True)
        )
        stated = triple.get("predicate")
        predicate = None if stated is None else _mention(text, stated, "", report, '"predicate"')
        source = expect(triple.get("source") or "", str, '"source"')
        link = Link(subject, relation, object_, read_score(triple), source, predicate)
        if link in links:
            report.note("repeated triples, kept once")
        links[link] = None
    return list(links), unplaced


def only_related[T: (Link, Triple)](links: Iterable[T], report: Report) -> list[T]:
    """Leave out the links whose label says that two entities are not related."""
    kept = []
    for link in links:
        if says_unrelated(link.relation):
            report.note(f"links labelled {link.relation!r}, taken as pairs that are not related")
        else:
            kept.append(link)
    return kept


@lru_cache(maxsize=1024)
def says_unrelated(label: str) -> bool:
    """Whether it is a spelling of "no relation"."""
    return re.sub(r"[\s_/-]", "", label).casefold() in _NO_RELATION


def _relation(triple: Mapping[str, Any]) -> str:
    relation = expect(triple.get("relation"), str, 'a triple\'s "relation"').strip()
    if not relation:
        raise TriplesError('a triple\'s "relation" is empty; name it or remove the triple')
    return relation


def _argument(text: str, triple: Mapping[str, Any], role: str, report: Report) -> Mention | _Name:
    item, name = triple.get(role), f'a triple\'s "{role}"'
    if item is None:
        raise TriplesError(f'{name} is missing; write a triple as ["Ada", "works_for", "Acme"]')
    if isinstance(item, str):
        return _Name(item, "")
    if isinstance(item, int | float):
        raise TriplesError(f'{name} is the number {item}; put it in quotes, as "{item}"')
    if isinstance(item, dict) and "text" in item and item.keys().isdisjoint(("start", "end")):
        label = expect(item.get("label") or "", str, '"label"')
        return _Name(expect(item["text"], str, f'"text" of {name}'), label)
    return _mention(text, item, "", report, name)


def _as_object(triple: Any) -> dict[str, Any]:
    if isinstance(triple, list | tuple) and len(triple) == 3:
        return dict(zip(("subject", "relation", "object"), triple, strict=True))
    if not isinstance(triple, dict):
        raise TriplesError(
            f"a triple must be [subject, relation, object] or an object with those keys, "
            f"but is {reprlib.repr(triple)}"
        )
    return triple


def read_score(item: Mapping[str, Any]) -> float:
    """The "score" of a triple or a pattern; 1 if it has none."""
    score = item.get("score")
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
