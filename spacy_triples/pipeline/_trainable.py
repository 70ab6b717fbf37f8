"""What the components that learn from entities and triples have in common."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model

from ..annotation.gold import PassageGold, align_gold
from ..annotation.passages import Reading, split_passages
from ..annotation.storage import get_entities, get_scored_spans, has_triples_set
from ..encoder.model import find_encoders, widen_reading
from ..errors import Report, TriplesError
from ..models.head import HeadInput
from ..models.labels import Labels, add_combinations, survey
from ..tokenizers import learn_cuts
from ._head import HeadPipe, Passages

type Scorer = Callable[..., dict[str, Any]]


class PassagePipe(HeadPipe):
    """Takes its labels from triples, and reads a Doc passage by passage.

    A subclass has `_sizes`, `_learn`, `predict` and `set_annotations`.
    """

    _needs_relations = True

    def __init__(
        self,
        vocab: Vocab,
        model: Model[HeadInput, Iterable],
        name: str,
        *,
        scorer: Scorer | None,
        symmetric: Sequence[str] = (),
    ) -> None:
        super().__init__(vocab, model, name)
        self.scorer = scorer
        self.symmetric = tuple(symmetric)
        self.cfg["labels"] = None

    @property
    def labels(self) -> tuple[str, ...]:
        """The relations that it knows."""
        return tuple(self.label_data["relations"]) if self.cfg["labels"] else ()

    @property
    def entity_labels(self) -> tuple[str, ...]:
        """The entity types that it knows."""
        return tuple(self.label_data["types"]) if self.cfg["labels"] else ()

    @property
    def label_data(self) -> Labels:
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
        validate_get_examples(get_examples, f"{self.name}.initialize")
        examples = list(get_examples())
        if not (labels or entities_only or any(has_triples_set(e.reference) for e in examples)):
            raise TriplesError(
                "the training data has no triples; read it with spacy_triples.Corpus.v1, save a "
                "DocBin with store_user_data=True, or for epre set entities_only in [initialize]"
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
        for _, pipe in nlp.pipeline if nlp else ():
            # An earlier stage that reads alike has said the same.
            if isinstance(pipe, PassagePipe) and pipe.cfg["labels"] == self.cfg["labels"]:
                self._reported |= pipe._reported.intersection(report.counts)
        self._warn(report)
        for encoder in find_encoders(nlp) if nlp else ():
            widen_reading(encoder, self.reading)
        if earlier:
            self._add_labels()
        else:
            self._start(examples)

    def _update(self, docs: list[Doc], examples: list[Example]) -> float:
        add_combinations(self.label_data, examples, self.symmetric)
        return self._learn(docs, *self._align(examples))

    def _sizes(self) -> dict[str, int]:
        """The arguments of the torch module that depend on the labels."""
        raise NotImplementedError

    def _learn(self, docs: list[Doc], passages: Passages, golds: list[PassageGold]) -> float:
        """Backpropagate, and return the loss."""
        raise NotImplementedError

    def _start(self, examples: Sequence[Example]) -> None:
        """Create new weights."""
        if self._needs_relations and not self.labels:
            raise TriplesError(f"{self.name!r} has no relation to learn; add some, or use epre")
        self._build(**self._sizes())

    def _add_labels(self) -> None:
        """Grow the trained weights to the labels."""
        raise TriplesError(f"{self.name!r} cannot keep its weights; only epre can")

    def _earlier_spans(
        self, doc: Doc, key: str, labels: Sequence[str]
    ) -> list[tuple[Span, int, float]]:
        """What the first stage left in a span group: each span, its label's index and its score."""
        if key not in doc.spans:
            raise TriplesError(
                f"{self.name!r} needs doc.spans[{key!r}]; put an enabled first stage before it"
            )
        scored = get_scored_spans(doc, key)
        if unknown := {span.label_ for span, _ in scored}.difference(labels):
            raise TriplesError(
                f"doc.spans[{key!r}] has the labels {sorted(unknown)}, but {self.name!r} knows "
                f"only {list(labels)}; train both stages on the same data"
            )
        return [(span, labels.index(span.label_), score) for span, score in scored]

    def _align(self, examples: Iterable[Example]) -> tuple[Passages, list[PassageGold]]:
        passages, golds, report = [], [], Report()
        for at, example in enumerate(examples):
            own = split_passages(example.predicted, self.reading)
            passages += [(at, passage) for passage in own]
            golds += align_gold(example, own, report)
        self._warn(report)
        return passages, golds
