"""The slots in a typed pattern or a description, such as `{ORG} bought {ORG:object}`."""

import re
from typing import NamedTuple

from ..annotation.entity_types import synonyms
from ..errors import TriplesError

ROLES = ("subject", "object")
_SLOT = re.compile(r"\{([^{}]*)\}")


class Slot(NamedTuple):
    """types: The entity labels that fit it; with none, any does."""

    role: str
    types: tuple[str, ...]


def split_slots(template: str) -> list[str | Slot]:
    """Text, a slot, text, a slot and text. Unless they say otherwise, the subject comes first."""
    before, *parts = _SLOT.split(template)
    if len(parts) != 4 or any(brace in text for text in (before, *parts[1::2]) for brace in "{}"):
        raise TriplesError(f"{template!r} must have two slots, as in '{{ORG}} acquired {{ORG}}'")
    first, second = (re.split(r"\s*[:|]\s*", slot.strip()) for slot in parts[::2])
    is_reversed = "object" in first or "subject" in second
    roles = ROLES[::-1] if is_reversed else ROLES
    if roles[1] in first or roles[0] in second:
        raise TriplesError(f"{template!r} names a role twice; it needs a subject and an object")
    slots = [
        Slot(role, tuple(t for n in names if n not in (role, "*", "") for t in (n, *synonyms(n))))
        for role, names in zip(roles, (first, second), strict=True)
    ]
    return [before, slots[0], parts[1], slots[1], parts[3]]
