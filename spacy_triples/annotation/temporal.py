"""The labels of temporal relations, as TimeML, MATRES, TimeBank-Dense and i2b2 use them."""

EVENT, TIME = "EVENT", "TIME"
VAGUE = "vague"
# A record's links to its creation time, which is not in its text and so cannot be in a triple.
CREATION_LINKS = "creation_links"
CLASSES = ("before", "after", "includes", "during", "begins", "ends", "identity", "simultaneous")
SYMMETRIC = frozenset(("simultaneous", "identity", "equal", "overlap", VAGUE))
_INVERSES = {
    "after": "before",
    "iafter": "ibefore",
    "is_included": "includes",
    "during_inv": "during",
    "begun_by": "begins",
    "ended_by": "ends",
}
_FOLDED = _INVERSES | {label: label for label in CLASSES}
_FOLDED |= {"ibefore": "before", "iafter": "after", "before_overlap": "before"}
_FOLDED |= {"equal": "simultaneous", "overlap": "simultaneous"}
_KNOWN = frozenset((*_FOLDED, VAGUE))


def to_class(label: str) -> str | None:
    """Which of TLINK-C's eight classes a label falls in, if any."""
    return _FOLDED.get(label.lower())


def canonical(label: str) -> tuple[str, bool]:
    """The one name for a relation and its inverse, and whether the arguments must swap for it."""
    label = label.lower() if label.lower() in _KNOWN else label
    return _INVERSES.get(label, label), label in _INVERSES


def inverse_name(relation: str) -> str:
    """What a canonical relation is called when its arguments swap."""
    named = (label for label, own in _INVERSES.items() if own == relation)
    return relation if relation in SYMMETRIC else next(named, f"{relation}, reversed")
