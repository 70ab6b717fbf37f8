"""The patterns of `triple_ruler`: reading them, and matching them with spaCy's matchers."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from spacy.matcher import DependencyMatcher, Matcher
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..annotation.records import Record
from ..annotation.schema import expect, read_score
from ..errors import TriplesError
from ..formats.files import read_lines
from ..formats.jsonl import read_json_records
from .ollie import phrase_of
from .slots import ROLES, Slot, split_slots

GAP = "..."
_GAP_TOKENS = 5
_SPACE = {"IS_SPACE": True, "OP": "?"}
_ENTITY = "ENT_TYPE"


class Rule(NamedTuple):
    """roles: For each item of the matcher's pattern, "subject", "object" or None.
    whole: The roles that must be exactly one entity.
    """

    relation: str
    score: float
    roles: list[str | None]
    whole: frozenset[str]


def read_patterns(path: Path) -> Iterator[tuple[str, Record]]:
    """Each with its place. A line is a JSON object, or just a typed pattern."""
    lines = list(read_lines(path))
    if "".join(lines).lstrip().startswith("["):
        yield from read_json_records(lines, str(path))
        return
    for number, line in enumerate(map(str.strip, lines), start=1):
        if re.match(r"""\{\s*["']""", line):
            yield from read_json_records([line], str(path), first_line=number)
        elif line:
            yield f"{path}, line {number}", {"pattern": line}


class Rules:
    """needs: The token attributes that some pattern asks for."""

    def __init__(self, vocab: Vocab, tokenize: Callable[[str], Doc]) -> None:
        self._vocab, self._tokenize = vocab, tokenize
        self._tokens = Matcher(vocab, validate=True)
        self._parses = DependencyMatcher(vocab, validate=True)
        self._rules: dict[int, Rule] = {}
        self.needs: set[str] = set()
        self.entity_types: list[tuple[str, ...]] = []

    def add(self, entry: Record) -> None:
        """entry: Has "pattern", and may have "relation" and "score"."""
        entry = {"relation" if k.lower() == "label" else k.lower(): v for k, v in entry.items()}
        pattern, relation, score = entry.get("pattern"), entry.get("relation"), read_score(entry)
        whole = frozenset(ROLES if isinstance(pattern, str) else ())
        if isinstance(pattern, str):
            parts = split_slots(pattern)
            relation = relation or _name_of(parts)
            pattern = list(self._typed(parts))
        items = [expect(item, dict, "an item") for item in expect(pattern, list, '"pattern"')]
        if not relation or not isinstance(relation, str):
            raise TriplesError('the pattern needs a "relation", which names what it finds')
        is_parse = any("RIGHT_ID" in item for item in items)
        roles = [item.get("RIGHT_ID" if is_parse else "role") for item in items]
        if not all(role in roles for role in ROLES):
            key = "RIGHT_ID" if is_parse else "role"
            raise TriplesError(
                f'the pattern needs a "subject" and an "object", as an item\'s "{key}"'
            )
        name = self._vocab.strings.add(f"spacy_triples.rule.{len(self._rules)}")
        plain = [{key: value for key, value in item.items() if key != "role"} for item in items]
        try:
            (self._parses if is_parse else self._tokens).add(name, [plain])
        except (ValueError, KeyError, TypeError, re.error) as error:
            raise TriplesError(
                f"spaCy cannot use the pattern: {' '.join(str(error).split())}"
            ) from None
        self._rules[name] = Rule(relation, score, roles, whole)
        used = {str(key).upper() for item in items for key in item.get("RIGHT_ATTRS", item)}
        used |= {"DEP"} if is_parse else set()
        self.needs |= used & {"TAG", "POS", "DEP"} | ({"ENT_IOB"} if _ENTITY in used else set())

    def __call__(self, doc: Doc) -> Iterator[tuple[Span, Rule, Span]]:
        entities = {token.i: entity for entity in doc.ents for token in entity}
        longest: dict[tuple[int, ...], tuple[Span, Rule, Span]] = {}
        matches: Any = self._tokens(doc, with_alignments=True) if len(self._tokens) else ()
        for name, start, _, items in matches:
            rule, spans = self._rules[name], []
            for role in ROLES:
                own = [start + at for at, item in enumerate(items) if rule.roles[item] == role]
                span = doc[own[0] : own[-1] + 1] if own else None
                entity = entities.get(own[0]) if own else None
                is_entity = span and entity and (entity.start, entity.end) == (span.start, span.end)
                spans.append(entity if is_entity else None if role in rule.whole else span)
            if (subject := spans[0]) is not None and (object_ := spans[1]) is not None:
                # `+` also matches the inner parts of an argument.
                key = name, min(subject.end, object_.end), max(subject.start, object_.start)
                if key not in longest or _size(longest[key]) < len(subject) + len(object_):
                    longest[key] = subject, rule, object_
        yield from longest.values()
        for name, tokens in self._parses(doc) if len(self._parses) else ():
            rule = self._rules[name]
            first, second = (doc[tokens[rule.roles.index(role)]] for role in ROLES)
            subject, object_ = (
                entities.get(head.i) or phrase_of(head, other) or doc[head.i : head.i + 1]
                for head, other in ((first, second), (second, first))
            )
            yield subject, rule, object_

    def _typed(self, parts: list[str | Slot]) -> Iterator[Record]:
        pieces = [p for part in parts for p in ([part] if isinstance(part, Slot) else part.split())]
        for at, piece in enumerate(pieces):
            yield from [_SPACE] if at else ()
            if isinstance(piece, Slot):
                self.entity_types += [piece.types] if piece.types else []
                types = {"IN": list(piece.types)} if piece.types else {"NOT_IN": [""]}
                yield {"role": piece.role, "ENT_IOB": "B", _ENTITY: types}
                yield {"role": piece.role, "ENT_IOB": "I", "OP": "*"}
            elif piece == GAP:
                yield {"LOWER": {"NOT_IN": list(".!?。！？")}, "OP": f"{{0,{_GAP_TOKENS}}}"}
            else:
                yield from self._words(piece)

    def _words(self, piece: str) -> list[Record]:
        is_optional = len(piece) > 1 and piece.endswith("?")
        choices = piece[: -1 if is_optional else None].split("|")
        tokens = [[token.lower_ for token in self._tokenize(choice)] for choice in choices]
        if len(choices) == 1 and not is_optional:
            return [{"LOWER": _any_of(word)} for word in tokens[0]]
        if any(len(own) != 1 for own in tokens):
            raise TriplesError(
                f"in {piece!r}, each choice must be one token; write several patterns"
            )
        return [
            {"LOWER": _any_of(*(own[0] for own in tokens))} | ({"OP": "?"} if is_optional else {})
        ]


def _name_of(parts: list[str | Slot]) -> str:
    """Its words, which state the inverse relation where the object comes first."""
    text = " ".join(part for part in parts if isinstance(part, str))
    name = "_".join(re.findall(r"(?<![|\w])\w+", text.lower()))
    first = next(part for part in parts if isinstance(part, Slot))
    return f"inverse_of_{name}" if name and first.role == "object" else name


def _any_of(*words: str) -> Record:
    """With either kind of apostrophe."""
    return {"IN": sorted({re.sub("['’]", mark, word) for word in words for mark in "'’"})}


def _size(found: tuple[Span, Rule, Span]) -> int:
    return len(found[0]) + len(found[2])
