"""Labels that common NER schemes use for one kind of thing."""

_SYNONYMS = (
    ("PERSON", "PER", "PEOP"),
    ("ORG", "ORGANIZATION", "ORGANISATION"),
    ("PLACE", "GPE", "LOC", "LOCATION", "FAC"),
    ("WORK", "WORK_OF_ART", "PRODUCT"),
)


def synonyms(label: str) -> tuple[str, ...]:
    """The label in upper case, and then its synonyms."""
    upper = label.upper()
    return upper, *next((names for names in _SYNONYMS if upper in names), ())
