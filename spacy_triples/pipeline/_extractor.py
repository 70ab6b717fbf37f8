"""What the trainable components that write triples have in common."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotation.storage import add_entities, replace_triples
from ..annotation.triple import Triple
from ..decoding.calibration import Calibration
from ..decoding.table import Entity, Extraction, Fact
from ..errors import TriplesError
from ._trainable import PassagePipe

DEFAULT_THRESHOLD = 0.5


def check_threshold(threshold: float | None) -> None:
    """Refuse a setting that is no probability."""
    if not (threshold is None or 0 < threshold < 1):
        raise TriplesError(f"thresholds must lie between 0 and 1, not at {threshold}")


class TriplePipe(PassagePipe):
    """Has calibrated scores and a threshold per relation. Its `predict` gives Extractions."""

    def __init__(self, *arguments: Any, threshold: float | None, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        check_threshold(threshold)
        self.threshold = threshold
        self.cfg["thresholds"] = {}

    @property
    def thresholds(self) -> dict[str, float]:
        """The lowest score of each relation: the `threshold` setting, or else a fitted one."""
        fitted = self.cfg["thresholds"]
        return {r: self.threshold or fitted.get(r, DEFAULT_THRESHOLD) for r in self.labels}

    def set_fitted_thresholds(self, thresholds: Mapping[str, float]) -> None:
        """Keep thresholds with the weights. The `threshold` setting overrides them."""
        self.cfg["thresholds"] |= thresholds

    @property
    def calibration(self) -> Calibration:
        """What turns its raw confidence into scores. It is kept with the weights."""
        return Calibration(*self.cfg.get("calibration", ()))

    @calibration.setter
    def calibration(self, calibration: Calibration) -> None:
        self.cfg["calibration"] = list(calibration)

    def set_annotations(self, docs: Iterable[Doc], extractions: Iterable[Extraction]) -> None:
        """Write entities and triples, keeping those of other components."""
        relations = self.labels
        for doc, found in zip(docs, extractions, strict=True):
            spans = self._write_entities(doc, found.entities)
            triples = (
                Triple(spans[subject], relations[label], spans[object_], round(prob, 4), self.name)
                for (subject, label, object_), prob in found.facts.items()
            )
            replace_triples(doc, self.name, triples)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score the triples that this component wrote."""
        if self.scorer is None:
            return {}
        return self.scorer(
            examples, source=self.name, symmetric=self.symmetric, optional=self.inherited_labels
        )

    def _start(self, examples: Sequence[Example]) -> None:
        self.cfg["thresholds"], self.calibration = {}, Calibration()
        super()._start(examples)

    def _write_entities(self, doc: Doc, entities: Iterable[Entity]) -> dict[Entity, Span]:
        types = self.entity_labels
        spans = {e: Span(doc, e.start, e.end, types[e.type]) for e in entities}
        add_entities(doc, spans.values())
        return spans

    def _raw_thresholds(self) -> NDArray[np.floating]:
        """(relations,), the lowest scores before calibration."""
        return self.calibration.inverse()(np.array([*self.thresholds.values()]))

    def _keep_likely(
        self, count: int, candidates: Iterable[tuple[int, Fact, float]]
    ) -> list[Extraction]:
        """For so many Docs, those of the facts whose raw score is high enough, calibrated."""
        found, lowest = [Extraction() for _ in range(count)], self._raw_thresholds()
        kept = [(at, fact, raw) for at, fact, raw in candidates if raw >= lowest[fact.relation]]
        scores = self.calibration(np.array([raw for _, _, raw in kept])).tolist()
        is_symmetric = [label in self.symmetric for label in self.labels]
        for (at, fact, _), score in zip(kept, scores, strict=True):
            if is_symmetric[fact.relation] and fact.object < fact.subject:
                fact = Fact(fact.object, fact.relation, fact.subject)
            found[at].facts[fact] = max(score, found[at].facts.get(fact, 0.0))
            found[at].entities |= dict.fromkeys((fact.subject, fact.object), score)
        return found
