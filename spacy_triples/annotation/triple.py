"""The Triple."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Span


@dataclass(frozen=True, slots=True, repr=False)
class Triple:
    """One fact stated in a Doc. Unpacks as `subject, relation, object`.

    subject, object (Span): The arguments. Their label is the entity type.
    relation (str): The relation's label.
    score (float): Confidence from 0 to 1.
    source (str): The name of the component that found it; empty for annotations.
    predicate (Span | None): The words that state an open relation.
    """

    subject: Span
    relation: str
    object: Span
    score: float = 1.0
    source: str = ""
    predicate: Span | None = None

    def __post_init__(self) -> None:
        for span in self.spans:
            if not isinstance(span, Span):
                raise TypeError(f"a Triple is made of Spans, such as doc[0:2], not of {span!r}")
            if not len(span):
                raise ValueError("a Triple cannot hold an empty Span")
        if not isinstance(self.relation, str) or not self.relation:
            raise ValueError(f"the relation must be a non-empty string, not {self.relation!r}")
        if not 0 <= self.score <= 1:
            raise ValueError(f"the score must lie between 0 and 1, not at {self.score!r}")

    @property
    def spans(self) -> tuple[Span, ...]:
        """The subject, the object and, if there is one, the predicate."""
        arguments = (self.subject, self.object)
        return arguments if self.predicate is None else (*arguments, self.predicate)

    def __iter__(self) -> Iterator[Any]:
        return iter((self.subject, self.relation, self.object))

    def __repr__(self) -> str:
        return f"({self.subject.text}, {self.relation}, {self.object.text}; {self.score:.2f})"
