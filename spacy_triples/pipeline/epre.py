"""The `epre` component: entities and relations together, by table filling."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..annotation.gold import PassageGold
from ..annotation.passages import split_passages
from ..decoding.table import Entity, Extraction, Rules
from ..models.head import HeadInput
from ..models.labels import seen_combinations
from ..models.table import Candidates, add_labels
from ..models.table_loss import Objective, table_loss
from ..models.table_output import by_passage
from ._extractor import TriplePipe, check_threshold
from ._given import GivenEntities
from ._head import Passages

# With late entities, a span of this probability can still be saved by a triple.
_LATE_CANDIDATE = 0.1
# In training, the best few spans above a low logit join the gold ones, so that the relation table
# learns to refuse the entity table's mistakes.
_TRAINING_MIN_LOGIT, _TRAINING_ENTITIES = -1.0, 8


class Epre(TriplePipe):
    """Finds entities and the relations between them. docs/epre.md describes the settings."""

    _needs_relations = False

    def __init__(
        self,
        *arguments: Any,
        entity_threshold: float,
        late_entities: bool,
        type_constraints: bool,
        boundary_smoothing: float,
        label_contrast: float,
        soft_targets: bool,
        entities_from: str | None,
        label_map: Mapping[str, str | None],
        **settings: Any,
    ) -> None:
        super().__init__(*arguments, **settings)
        check_threshold(entity_threshold)
        self.entity_threshold = entity_threshold
        self.late_entities = late_entities
        self.type_constraints = type_constraints
        self._objective = Objective(
            self.symmetric, boundary_smoothing, label_contrast, soft_targets
        )
        self.entities_from = entities_from
        self.label_map = dict(label_map)

    def predict(self, docs: Iterable[Doc]) -> list[Extraction]:
        """Extract from Docs without changing them."""
        docs = list(docs)
        rules = self._rules()
        found = [Extraction() for _ in docs]
        per_doc = [split_passages(doc, self.reading) for doc in docs]
        passages = [(at, passage) for at, own in enumerate(per_doc) for passage in own]
        lowest = min(self.entity_threshold, _LATE_CANDIDATE if self.late_entities else 1)
        min_logit = math.log(lowest / (1 - lowest))
        candidates = Candidates(min_logit, max_entities=self.reading.window // 2)
        if (given := self._given()) and passages:
            cells = [
                c for doc, own in zip(docs, per_doc, strict=True) for c in given.cells(doc, own)
            ]
            candidates = Candidates(min_logit, max_entities=0, given=cells)
        for members, tables in self._predict(docs, passages, candidates.fill):
            for row, output in by_passage(tables):
                at, passage = passages[members[row]]
                output = output.with_specific_types(self.entity_labels, self.entity_threshold)
                if given:
                    output = given.retype(output, cells[members[row]])
                output.decode_into(found[at], passage, rules)
        for extraction in found if not given else ():
            extraction.settle_entities(rules)
        return found

    def _write_entities(self, doc: Doc, entities: Iterable[Entity]) -> dict[Entity, Span]:
        given = self._given()
        return given.spans_of(doc, entities) if given else super()._write_entities(doc, entities)

    def _sizes(self) -> dict[str, int]:
        return {"types": len(self.entity_labels), "relations": len(self.labels)}

    def _add_labels(self) -> None:
        fitted, kept = self.cfg["thresholds"], self.label_data["inherited_relations"]
        self.cfg["thresholds"] = {label: fitted[label] for label in kept if label in fitted}
        add_labels(self.model, **self._sizes())

    def _learn(self, docs: list[Doc], passages: Passages, golds: list[PassageGold]) -> float:
        cells = [[cell for cell, _ in gold.entities] for gold in golds]
        candidates = Candidates(_TRAINING_MIN_LOGIT, _TRAINING_ENTITIES, cells)
        batches, backprop = self.model.begin_update(HeadInput(docs, passages, candidates.fill))
        loss, gradients = table_loss(list(batches), golds, self.label_data, self._objective)
        backprop(gradients)
        return loss

    def _rules(self) -> Rules:
        allowed, nesting = seen_combinations(self.label_data)
        return Rules(
            thresholds=self._raw_thresholds(),
            allowed=allowed | (not self.type_constraints),
            symmetric=np.array([label in self.symmetric for label in self.labels], dtype=bool),
            nesting=nesting | (not self.type_constraints),
            sure=self.entity_threshold,
            is_late=self.late_entities,
            calibration=self.calibration,
        )

    def _given(self) -> GivenEntities | None:
        if self.entities_from is None:
            return None
        return GivenEntities(self.entities_from, self.label_map, self.entity_labels)
