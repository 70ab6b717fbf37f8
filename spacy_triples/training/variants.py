"""New sentences from annotated ones, for a teacher to label."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..annotation.gold import find_cells
from ..annotation.passages import Reading, split_passages
from ..annotation.storage import get_entities, get_triples

# An entity's type and, if it is in a triple, the relation and its side.
type _Role = tuple[str, ...]

_JOIN_CHANCE = _SWAP_CHANCE = 0.5


class _Slot(NamedTuple):
    """An entity, and the text that leads up to it."""

    before: str
    name: str
    role: _Role


class _Template(NamedTuple):
    slots: list[_Slot]
    ending: str


def make_variants(docs: Iterable[Doc], reading: Reading, *, rounds: int, seed: int) -> list[str]:
    """Up to `rounds` new texts for each passage that has entities.

    A variant may go on, from one of its entities, as another passage does from an entity of the
    same role. Some of its names are then replaced by others of their role.
    """
    chance = random.Random(seed)
    templates = [template for doc in docs for template in _templates(doc, reading)]
    by_role: dict[_Role, list[tuple[_Template, int]]] = defaultdict(list)
    for template in templates:
        for at, slot in enumerate(template.slots):
            by_role[slot.role].append((template, at))

    def vary(template: _Template) -> str:
        slots, ending = template
        if chance.random() < _JOIN_CHANCE:
            cut = chance.randrange(len(slots))
            (others, ending), at = chance.choice(by_role[slots[cut].role])
            slots = slots[: cut + 1] + others[at + 1 :]
        names = {}
        for name, role in {slot.name: slot.role for slot in slots}.items():
            other, at = chance.choice(by_role[role])
            names[name] = other.slots[at].name if chance.random() < _SWAP_CHANCE else name
        return _fill(_Template(slots, ending), names)

    originals = {_fill(template, {}) for template in templates}
    texts = dict.fromkeys(vary(template) for _ in range(rounds) for template in templates)
    return [text for text in texts if text not in originals]


def _fill(template: _Template, names: dict[str, str]) -> str:
    filled = (slot.before + names.get(slot.name, slot.name) for slot in template.slots)
    return "".join(filled) + template.ending


def _templates(doc: Doc, reading: Reading) -> Iterator[_Template]:
    roles: dict[tuple[int, int], _Role] = {}
    for subject, relation, object_ in get_triples(doc):
        roles[subject.start, subject.end] = (relation, "subject")
        roles[object_.start, object_.end] = (relation, "object")
    text, passages = doc.text, split_passages(doc, reading)
    entities = filter_spans(get_entities(doc))
    inside: dict[int, list[Span]] = defaultdict(list)
    for entity, cells in zip(entities, find_cells(entities, passages), strict=True):
        for index in cells:
            inside[index].append(entity)
    for index, spans in inside.items():
        whole = doc[slice(*passages[index].extent())]
        slots, start = [], whole.start_char
        for span in spans:
            role = (span.label_, *roles.get((span.start, span.end), ()))
            slots.append(_Slot(text[start : span.start_char], span.text, role))
            start = span.end_char
        yield _Template(slots, text[start : whole.end_char])
