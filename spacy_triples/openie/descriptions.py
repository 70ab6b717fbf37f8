"""Relations that a user has described in words."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from spacy.tokens import Span

from ..errors import TriplesError, located
from .slots import Slot, split_slots


class Description(NamedTuple):
    """parts: Text, and a slot for each argument."""

    relation: str
    parts: list[str | Slot]

    def fits(self, subject: Span, object_: Span) -> bool:
        """Whether two different entities have the types of the slots."""
        spans = {"subject": subject, "object": object_}
        slots = (part for part in self.parts if isinstance(part, Slot) and part.types)
        is_apart = subject.end <= object_.start or object_.end <= subject.start
        is_typed = all(spans[slot.role].label_.upper() in slot.types for slot in slots)
        return is_typed and is_apart and subject.text != object_.text

    def fill(self, subject: Span, object_: Span) -> str:
        """The sentence that says that the relation holds."""
        names = {"subject": subject.text, "object": object_.text}
        text = "".join(names[p.role] if isinstance(p, Slot) else p for p in self.parts)
        return " ".join(text.split()).rstrip(".") + "."


def read_descriptions(relations: Mapping[str, Any]) -> list[Description]:
    """A description without slots goes between the two arguments; an empty one is the label."""
    if not isinstance(relations, Mapping) or not relations:
        raise TriplesError('describe a relation, as in {"works_for": "{PERSON} works for {ORG}"}')
    descriptions = []
    for relation, own in relations.items():
        for text in own if isinstance(own, list) and own else [own]:
            if not (relation and isinstance(text, str)):
                raise TriplesError(f"{relation!r} needs a name and a description in words")
            text = text.strip() or relation.replace("_", " ")
            with located(relation):
                parts = split_slots(text if "{" in text else f"{{}} {text} {{}}")
            descriptions.append(Description(relation, parts))
    return descriptions
