"""The nodes and edges of a graph."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..annotation.names import tidy


@dataclass(slots=True, eq=False)
class Node:
    """One entity.

    name: No other node has it.
    aliases: Its other spellings.
    """

    name: str
    type: str
    aliases: tuple[str, ...]


class Evidence(NamedTuple):
    """One place that states a fact. Its offsets count the document's characters."""

    document: str
    subject_start: int
    subject_end: int
    object_start: int
    object_end: int
    score: float
    sentence: str

    def swapped(self) -> Evidence:
        """With its subject as the object."""
        return Evidence(self.document, *self[3:5], *self[1:3], self.score, self.sentence)


class Edge(NamedTuple):
    """One fact. evidence: The surest first."""

    subject: Node
    relation: str
    object: Node
    evidence: list[Evidence]

    @property
    def count(self) -> int:  # type: ignore[override]
        """How often it is stated."""
        return len(self.evidence)

    @property
    def score(self) -> float:
        """That of its surest evidence."""
        return self.evidence[0].score

    def to_row(self) -> dict[str, Any]:
        """As plain data, with the surest evidence also in columns of its own."""
        return {
            "subject": self.subject.name,
            "subject_type": self.subject.type,
            "relation": self.relation,
            "object": self.object.name,
            "object_type": self.object.type,
            "count": self.count,
            "score": self.score,
            "document": self.evidence[0].document,
            "sentence": tidy(self.evidence[0].sentence),
            "evidence": [own._asdict() for own in self.evidence],
        }

    def evidence_json(self) -> str:
        """For formats whose values cannot nest."""
        return to_json([own._asdict() for own in self.evidence])


_encode = json.JSONEncoder(ensure_ascii=False).encode


def to_json(value: Any) -> str:
    """JSON that XML can hold too."""
    return _encode(value).replace("\ufffe", r"\ufffe").replace("\uffff", r"\uffff")
