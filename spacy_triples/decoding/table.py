"""From the probabilities of candidate spans and pairs to entities and triples."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..batching import Ints

type Floats = NDArray[np.float32]


class Entity(NamedTuple):
    """Tokens `start` to `end` (exclusive) of a Doc, and the index of their type."""

    start: int
    end: int
    type: int


class Fact(NamedTuple):
    """Two entities, and the index of their relation."""

    subject: Entity
    relation: int
    object: Entity


@dataclass(frozen=True, slots=True)
class Rules:
    """What a decoded triple must satisfy.

    threshold: The lowest probability of a relation.
    allowed: (types, types, relations), true where a relation may join two types.
    symmetric: (relations,), true where direction means nothing.
    nesting: (types, types), true where entities of two types may overlap.
    """

    threshold: float
    allowed: NDArray[np.bool_]
    symmetric: NDArray[np.bool_]
    nesting: NDArray[np.bool_]


def decode_passage(
    spans: Ints, type_probs: Floats, relation_probs: Floats, rules: Rules
) -> tuple[list[Entity], dict[Fact, float]]:
    """The entities of one passage, and its triples with their probabilities.

    spans: (candidates, 2), start and end, in text order.
    type_probs: (candidates, types).
    relation_probs: (candidates, candidates, relations), subject first.
    """
    kept = _without_clashes(spans, type_probs, rules.nesting)
    types = type_probs[kept].argmax(axis=1)
    entities = [Entity(*row) for row in np.column_stack([spans[kept], types]).tolist()]
    probs = relation_probs[kept][:, kept]
    if rules.symmetric.any():
        # Both directions vote, and the earlier entity becomes the subject.
        both = (probs + probs.transpose(1, 0, 2)) / 2
        forwards = kept[:, None] < kept[None, :]
        probs = np.where(rules.symmetric, np.where(forwards[..., None], both, -1), probs)
    found = (probs >= rules.threshold) & rules.allowed[types][:, types]
    return entities, {
        Fact(entities[subject], relation, entities[object_]): prob
        for (subject, object_, relation), prob in zip(
            np.argwhere(found).tolist(), probs[found].tolist(), strict=True
        )
    }


def _without_clashes(spans: Ints, type_probs: Floats, nesting: NDArray[np.bool_]) -> Ints:
    """The rows left when, of two spans that overlap but may not, the likelier wins."""
    if (spans[1:, 0] >= spans[:-1, 1]).all():
        return np.arange(len(spans))
    types = type_probs.argmax(axis=1)
    starts_before_end = spans[:, None, 0] < spans[None, :, 1]
    clashes = starts_before_end & starts_before_end.T & ~nesting[types][:, types]
    kept: list[int] = []
    for row in np.argsort(-type_probs.max(axis=1), kind="stable").tolist():
        if not clashes[row, kept].any():
            kept.append(row)
    return np.sort(kept)
