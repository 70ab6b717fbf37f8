"""From the probabilities of candidate spans and pairs to entities and triples."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..batching import Ints
from .calibration import Calibration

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

    thresholds: (relations,), the lowest score of a triple before calibration.
    allowed: (types, types, relations), true where a relation may join two types.
    symmetric: (relations,), true where direction means nothing.
    nesting: (types, types), true where entities of two types may overlap.
    sure: The probability from which an entity stands without a triple, and may overlap another.
    is_late: Whether a triple's score takes in the probabilities of its entities.
    """

    thresholds: NDArray[np.floating]
    allowed: NDArray[np.bool_]
    symmetric: NDArray[np.bool_]
    nesting: NDArray[np.bool_]
    sure: float
    is_late: bool
    calibration: Calibration


@dataclass(slots=True)
class Extraction:
    """What was found in one Doc, with probabilities. Of overlapping windows, the surer counts."""

    entities: dict[Entity, float] = field(default_factory=dict)
    facts: dict[Fact, float] = field(default_factory=dict)

    def add_passage(
        self, spans: Ints, type_probs: Floats, relation_probs: Floats, rules: Rules
    ) -> None:
        """Decode the tables of one passage.

        spans: (candidates, 2), start and end, in text order.
        type_probs: (candidates, types).
        relation_probs: (candidates, candidates, relations), subject first.
        """
        types, entity_probs = type_probs.argmax(axis=1), type_probs.max(axis=1)
        entities = [Entity(*row) for row in np.column_stack([spans, types]).tolist()]
        for entity, prob in zip(entities, entity_probs.tolist(), strict=True):
            self.entities[entity] = max(prob, self.entities.get(entity, 0.0))
        probs = relation_probs
        if rules.is_late:
            probs = probs * np.sqrt(np.outer(entity_probs, entity_probs))[..., None]
        if rules.symmetric.any():
            # Both directions vote, and the earlier entity becomes the subject.
            both = (probs + probs.transpose(1, 0, 2)) / 2
            forwards = ~np.tri(len(spans), dtype=bool)
            probs = np.where(rules.symmetric, np.where(forwards[..., None], both, -1), probs)
        found = (probs >= rules.thresholds) & rules.allowed[types][:, types]
        for (subject, object_, relation), prob in zip(
            np.argwhere(found).tolist(), rules.calibration(probs[found]).tolist(), strict=True
        ):
            fact = Fact(entities[subject], relation, entities[object_])
            self.facts[fact] = max(prob, self.facts.get(fact, 0.0))

    def settle_entities(self, rules: Rules) -> None:
        """Drop entities that clash with a likelier one, and unsure ones that are in no triple."""
        self._drop_clashes(rules)
        linked = {entity for fact in self.facts for entity in (fact.subject, fact.object)}
        self.entities = {e: p for e, p in self.entities.items() if p >= rules.sure or e in linked}

    def _drop_clashes(self, rules: Rules) -> None:
        kept_at: dict[int, list[Entity]] = defaultdict(list)
        for entity in sorted(self.entities, key=lambda entity: (-self.entities[entity], entity)):
            tokens = range(entity.start, entity.end)
            others = (other for token in tokens for other in kept_at[token])
            may_nest = rules.nesting[entity.type] & (self.entities[entity] >= rules.sure)
            if all(other[:2] != entity[:2] and may_nest[other.type] for other in others):
                for token in tokens:
                    kept_at[token].append(entity)
            else:
                del self.entities[entity]
        self.facts = {
            fact: prob
            for fact, prob in self.facts.items()
            if fact.subject in self.entities and fact.object in self.entities
        }
