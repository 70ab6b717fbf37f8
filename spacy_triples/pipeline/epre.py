"""The `epre` component: entities and relations together, by table filling."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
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
from ..annotation.passages import Passage, split_passages
from ..annotation.storage import add_entities, replace_triples
from ..annotation.triple import Triple
from ..decoding.table import Extraction, Floats, Rules
from ..devices import using_device_of
from ..encoder.model import find_encoders
from ..encoder.output import require_encoder_output
from ..errors import Report, TriplesError
from ..layers.table import Tables
from ..models.table import TableBatch, TableGradients, TableInput
from ..models.table_labels import TableLabels, add_combinations, survey
from ..models.table_loss import table_loss

# Training pairs some spans that prediction would not, to be ready for near misses.
_TRAINING_MIN_LOGIT = -1.0


class Epre(TrainablePipe):
    """Finds entities and the relations between them. docs/epre.md describes the settings."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model[TableInput, Iterable[TableBatch]],
        name: str = "epre",
        *,
        threshold: float,
        entity_threshold: float,
        symmetric: Sequence[str],
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        if not (0 < threshold < 1 and 0 < entity_threshold < 1):
            raise TriplesError(
                f"thresholds must lie between 0 and 1, not at {threshold} and {entity_threshold}"
            )
        self.vocab = vocab
        self.model = model
        self.name = name
        self.threshold = threshold
        self.entity_threshold = entity_threshold
        self.symmetric = tuple(symmetric)
        self.scorer = scorer
        self.cfg: dict[str, Any] = {"labels": None}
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

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, Any] | None = None,
        cross_sentence: bool | None = None,
    ) -> None:
        """Take the labels from the data, and create the weights.

        labels: An earlier `label_data`, to use instead of reading the examples.
        cross_sentence: Whether to read across sentence ends; None decides from the data.
        """
        validate_get_examples(get_examples, "Epre.initialize")
        report = Report()
        self.cfg["labels"] = labels or survey(
            get_examples(), symmetric=self.symmetric, cross_sentence=cross_sentence, report=report
        )
        self._warn(report)
        for encoder in find_encoders(nlp) if nlp else ():
            encoder.attrs["cross_sentence"] |= self.label_data["cross_sentence"]
        sizes: Any = (len(self.entity_labels), len(self.labels))
        sample: Any = [Doc(self.vocab, words=["sample"])]
        self.model.initialize(X=sample, Y=sizes)

    def predict(self, docs: Iterable[Doc]) -> list[Extraction]:
        """Extract from Docs without changing them."""
        docs = list(docs)
        rules = self._rules()
        found = [Extraction() for _ in docs]
        passages = [(at, passage) for at, doc in enumerate(docs) for passage in self._split(doc)]
        if not passages:
            return found
        require_encoder_output(self.model, docs, self.name)
        min_logit = math.log(self.entity_threshold / (1 - self.entity_threshold))
        with using_device_of(self.model):
            for members, tables in self.model.predict(TableInput(docs, passages, min_logit)):
                for row, cells, type_probs, relation_probs in _by_passage(tables):
                    at, passage = passages[members[row]]
                    _decode_into(found[at], passage, cells, type_probs, relation_probs, rules)
        for extraction in found:
            extraction.drop_clashes(rules)
        return found

    def set_annotations(self, docs: Iterable[Doc], extractions: Iterable[Extraction]) -> None:
        """Write entities and triples, keeping those of other components."""
        types, relations = self.entity_labels, self.labels
        for doc, found in zip(docs, extractions, strict=True):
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
        inputs = TableInput(docs, passages, _TRAINING_MIN_LOGIT, golds)
        batches, backprop = self.model.begin_update(inputs)
        loss, gradients = table_loss(list(batches), golds, self.label_data, self.symmetric)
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
        return table_loss(list(scores), golds, self.label_data, self.symmetric)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score the triples that this component wrote."""
        if self.scorer is None:
            return {}
        return self.scorer(examples, source=self.name, symmetric=self.symmetric)

    def _split(self, doc: Doc) -> list[Passage]:
        return split_passages(doc, cross_sentence=self.label_data["cross_sentence"])

    def _align(
        self, examples: Iterable[Example]
    ) -> tuple[list[tuple[int, Passage]], list[PassageGold]]:
        passages, golds, report = [], [], Report()
        for at, example in enumerate(examples):
            own = self._split(example.predicted)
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

    def _rules(self) -> Rules:
        labels = self.label_data
        types = {label: at for at, label in enumerate(labels["types"])}
        relations = {label: at for at, label in enumerate(labels["relations"])}
        allowed = np.zeros((len(types), len(types), len(relations)), dtype=bool)
        for subject, relation, object_ in labels["signatures"]:
            allowed[types[subject], types[object_], relations[relation]] = True
        symmetric = np.array([relation in self.symmetric for relation in relations])
        nesting = np.zeros((len(types), len(types)), dtype=bool)
        for first, second in labels["nesting"]:
            nesting[types[first], types[second]] = True
        return Rules(self.threshold, allowed, symmetric, nesting | nesting.T)


def _by_passage(tables: Tables) -> Iterator[tuple[int, np.ndarray, Floats, Floats]]:
    """For each passage with candidates: its row, their cells, and both probability tables."""
    type_probs = tables.entity_logits[tables.spans.unbind(dim=1)].sigmoid().cpu().numpy()
    relation_probs = tables.relation_logits.sigmoid().cpu().numpy()
    spans = tables.spans.cpu().numpy()
    span_start = pair_start = 0
    for row, count in enumerate(np.bincount(spans[:, 0]).tolist()):
        own = slice(span_start, span_start + count)
        pairs = relation_probs[pair_start : pair_start + count * count]
        span_start, pair_start = span_start + count, pair_start + count * count
        if count:
            yield row, spans[own, 1:], type_probs[own], pairs.reshape(count, count, -1)


def _decode_into(
    found: Extraction,
    passage: Passage,
    cells: np.ndarray,
    type_probs: Floats,
    relation_probs: Floats,
    rules: Rules,
) -> None:
    if passage.cut_before or passage.cut_after:
        # A span at a cut may be half an entity; the overlapping window sees it whole.
        whole = np.flatnonzero(
            (cells[:, 0] >= passage.cut_before)
            & (cells[:, 1] < len(passage.tokens) - passage.cut_after)
        )
        cells, type_probs = cells[whole], type_probs[whole]
        relation_probs = relation_probs[whole][:, whole]
    found.add_passage(passage.tokens[cells] + np.array([0, 1]), type_probs, relation_probs, rules)
