"""The `epre` component: entities and relations together, by table filling."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import logger
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..annotation.gold import PassageGold, align_gold
from ..annotation.passages import Passage, Reading, split_passages
from ..annotation.storage import add_entities, get_entities, has_triples_set, replace_triples
from ..annotation.triple import Triple
from ..decoding.calibration import Calibration
from ..decoding.table import Extraction, Rules
from ..devices import using_device_of
from ..encoder.model import find_encoders, widen_reading
from ..encoder.output import require_encoder_output
from ..errors import Report, TriplesError
from ..models.table import TableBatch, TableGradients, TableInput, add_labels
from ..models.table_labels import TableLabels, add_combinations, survey
from ..models.table_loss import Objective, table_loss
from ..models.table_output import by_passage, seen_combinations
from ..tokenizers import learn_cuts
from ._given import GivenEntities

DEFAULT_THRESHOLD = 0.5
# With late entities, a span of this probability can still be saved by a triple.
_LATE_CANDIDATE = 0.1
# In training, the best few spans above a low logit join the gold ones, so that the relation table
# learns to refuse the entity table's mistakes.
_TRAINING_MIN_LOGIT, _TRAINING_ENTITIES = -1.0, 8


class Epre(TrainablePipe):
    """Finds entities and the relations between them. docs/epre.md describes the settings."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model[TableInput, Iterable[TableBatch]],
        name: str = "epre",
        *,
        threshold: float | None,
        entity_threshold: float,
        late_entities: bool,
        type_constraints: bool,
        boundary_smoothing: float,
        label_contrast: float,
        soft_targets: bool,
        symmetric: Sequence[str],
        entities_from: str | None,
        label_map: Mapping[str, str | None],
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        if not ((threshold is None or 0 < threshold < 1) and 0 < entity_threshold < 1):
            raise TriplesError(
                f"thresholds must lie between 0 and 1, not at {threshold} and {entity_threshold}"
            )
        self.vocab = vocab
        self.model = model
        self.name = name
        self.threshold = threshold
        self.entity_threshold = entity_threshold
        self.late_entities = late_entities
        self.type_constraints = type_constraints
        self.symmetric = tuple(symmetric)
        self._objective = Objective(
            self.symmetric, boundary_smoothing, label_contrast, soft_targets
        )
        self.entities_from = entities_from
        self.label_map = dict(label_map)
        self.scorer = scorer
        self.cfg: dict[str, Any] = {"labels": None, "thresholds": {}}
        self._reported: set[str] = set()

    @property
    def labels(self) -> tuple[str, ...]:
        """The relations that it knows."""
        return tuple(self.label_data["relations"]) if self.cfg["labels"] else ()

    @property
    def entity_labels(self) -> tuple[str, ...]:
        """The entity types that it knows."""
        return tuple(self.label_data["types"]) if self.cfg["labels"] else ()

    @property
    def label_data(self) -> TableLabels:
        """What `initialize` learnt from the corpus, as `spacy init labels` saves it."""
        if not self.cfg["labels"]:
            raise TriplesError(f"{self.name!r} is untrained; call nlp.initialize() with examples")
        return self.cfg["labels"]

    @property
    def inherited_labels(self) -> set[str]:
        """The types and relations that it kept from a base model, and its own data lacked."""
        return {*self.label_data["inherited_types"], *self.label_data["inherited_relations"]}

    @property
    def reading(self) -> Reading:
        """How it cuts a Doc into passages."""
        return Reading(self.label_data["cross_sentence"], self.label_data["window"])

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

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, Any] | None = None,
        cross_sentence: bool | None = None,
        fit_tokenizer: bool = False,
        entities_only: bool = False,
        keep_weights: bool = False,
    ) -> None:
        """Take the labels from the data, and create the weights.

        labels: An earlier `label_data`, to use instead of reading the examples.
        cross_sentence: Whether to read across sentence ends; None decides from the data.
        fit_tokenizer: Teach the tokenizer to cut where entities end inside its tokens.
        entities_only: Accept data in which no text is annotated for relations.
        keep_weights: Add the data's new labels to what the component has learnt.
        """
        validate_get_examples(get_examples, "Epre.initialize")
        examples = list(get_examples())
        if not (labels or entities_only or any(has_triples_set(e.reference) for e in examples)):
            raise TriplesError(
                "the training data has no triples; read it with spacy_triples.Corpus.v1, save a "
                "DocBin with store_user_data=True, or set initialize.components.epre.entities_only"
            )
        if (
            nlp
            and fit_tokenizer
            and learn_cuts(
                nlp, ((example.predicted, get_entities(example.reference)) for example in examples)
            )
        ):
            examples = [Example(nlp.tokenizer(e.reference.text), e.reference) for e in examples]
        earlier, report = self.cfg["labels"] if keep_weights else None, Report()
        self.cfg["labels"] = labels or survey(
            examples,
            symmetric=self.symmetric,
            cross_sentence=cross_sentence,
            earlier=earlier,
            report=report,
        )
        self._warn(report)
        fitted, kept = self.cfg["thresholds"], self.label_data["inherited_relations"]
        self.cfg["thresholds"] = {label: fitted[label] for label in kept if label in fitted}
        for encoder in find_encoders(nlp) if nlp else ():
            widen_reading(encoder, self.reading)
        sizes: Any = (len(self.entity_labels), len(self.labels))
        if earlier:
            add_labels(self.model, types=sizes[0], relations=sizes[1])
        else:
            self.calibration = Calibration()
            sample: Any = [Doc(self.vocab, words=["sample"])]
            self.model.initialize(X=sample, Y=sizes)

    def predict(self, docs: Iterable[Doc]) -> list[Extraction]:
        """Extract from Docs without changing them."""
        docs = list(docs)
        rules = self._rules()
        found = [Extraction() for _ in docs]
        per_doc = [split_passages(doc, self.reading) for doc in docs]
        passages = [(at, passage) for at, own in enumerate(per_doc) for passage in own]
        if not passages:
            return found
        require_encoder_output(self.model, docs, self.name)
        lowest = min(self.entity_threshold, _LATE_CANDIDATE if self.late_entities else 1)
        min_logit = math.log(lowest / (1 - lowest))
        inputs = TableInput(docs, passages, min_logit, max_entities=self.reading.window // 2)
        if given := self._given():
            cells = [
                c for doc, own in zip(docs, per_doc, strict=True) for c in given.cells(doc, own)
            ]
            inputs = TableInput(docs, passages, min_logit, max_entities=0, given=cells)
        with using_device_of(self.model):
            for members, tables in self.model.predict(inputs):
                for row, output in by_passage(tables):
                    at, passage = passages[members[row]]
                    output = output.with_specific_types(self.entity_labels, self.entity_threshold)
                    if given:
                        output = given.retype(output, cells[members[row]])
                    output.decode_into(found[at], passage, rules)
        for extraction in found if not given else ():
            extraction.settle_entities(rules)
        return found

    def set_annotations(self, docs: Iterable[Doc], extractions: Iterable[Extraction]) -> None:
        """Write entities and triples, keeping those of other components."""
        types, relations, given = self.entity_labels, self.labels, self._given()
        for doc, found in zip(docs, extractions, strict=True):
            if given:
                spans = given.spans_of(doc, found.entities)
            else:
                spans = {e: Span(doc, e.start, e.end, types[e.type]) for e in found.entities}
                add_entities(doc, spans.values())
            triples = (
                Triple(spans[subject], relations[label], spans[object_], round(prob, 4), self.name)
                for (subject, label, object_), prob in found.facts.items()
            )
            replace_triples(doc, self.name, triples)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch of examples."""
        examples = list(examples)
        validate_examples(examples, "Epre.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        docs = [example.predicted for example in examples]
        if not any(len(doc) for doc in docs):
            return losses
        add_combinations(self.label_data, examples, self.symmetric)
        set_dropout_rate(self.model, drop)
        passages, golds = self._align(examples)
        cells = [[cell for cell, _ in gold.entities] for gold in golds]
        inputs = TableInput(docs, passages, _TRAINING_MIN_LOGIT, _TRAINING_ENTITIES, cells)
        batches, backprop = self.model.begin_update(inputs)
        loss, gradients = table_loss(list(batches), golds, self.label_data, self._objective)
        backprop(gradients)  # type: ignore[arg-type]  # thinc types gradients as outputs
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def get_loss(
        self, examples: Iterable[Example], scores: Iterable[TableBatch]
    ) -> tuple[float, TableGradients]:
        """The loss of the model's training output for these examples, and its gradients."""
        _, golds = self._align(examples)
        return table_loss(list(scores), golds, self.label_data, self._objective)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score the triples that this component wrote."""
        if self.scorer is None:
            return {}
        return self.scorer(
            examples, source=self.name, symmetric=self.symmetric, optional=self.inherited_labels
        )

    def _rules(self) -> Rules:
        allowed, nesting = seen_combinations(self.label_data)
        return Rules(
            thresholds=self.calibration.inverse()(np.array([*self.thresholds.values()])),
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

    def _align(
        self, examples: Iterable[Example]
    ) -> tuple[list[tuple[int, Passage]], list[PassageGold]]:
        passages, golds, report = [], [], Report()
        for at, example in enumerate(examples):
            own = split_passages(example.predicted, self.reading)
            passages += [(at, passage) for passage in own]
            golds += align_gold(example, own, report)
        self._warn(report)
        return passages, golds

    def _warn(self, report: Report) -> None:
        """Name each kind of loss once: at initialization, or else when training first meets it."""
        for event, line in zip(report.counts, report.lines(), strict=True):
            if event not in self._reported:
                self._reported.add(event)
                logger.warning("%s: %s", self.name, line)
