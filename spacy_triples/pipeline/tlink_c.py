"""The `tlink_c` component: the temporal relation of each sentence."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from torch import Tensor
from torch.nn import functional

from ..annotation.link_sentences import link_sentences
from ..annotation.storage import set_scored_spans
from ..annotation.temporal import CLASSES
from ..errors import Report, TriplesError
from ..layers.temporal import SentenceClassifier
from ..models.head import Rows
from ..scoring.assessment import Assessment
from ..scoring.classes import Answer, assess_classes, score_classes
from ..training.batcher import Document
from ._head import Categories, HeadPipe


class TlinkC(HeadPipe):
    """Classifies sentences. docs/temporal.md describes it."""

    @property
    def labels(self) -> tuple[str, ...]:
        """The eight classes."""
        return CLASSES

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Create the weights."""
        if not any(any(_counts(example.reference)) for example in get_examples()):
            raise TriplesError(
                f"the training data has no temporal links, and no `cats` among {', '.join(CLASSES)}"
                f"; read it with spacy_triples.Corpus.v1"
            )
        self._build(classes=len(CLASSES))

    def predict(self, docs: Iterable[Doc]) -> list[list[Categories]]:
        """Classify the sentences of Docs without changing them."""
        return self._categorize(list(docs), lambda logits: logits.softmax(dim=1))

    def set_annotations(self, docs: Iterable[Doc], found: Iterable[list[Categories]]) -> None:
        """Write the mean of the sentences to `cats`, and each one's class to a span group."""
        for doc, own in zip(docs, found, strict=True):
            mean = np.sum([np.zeros(len(CLASSES)), *(probs for _, probs in own)], axis=0)
            doc.cats |= dict(zip(CLASSES, (mean / max(len(own), 1)).round(4).tolist(), strict=True))
            scored = [
                (Span(doc, *passage.extent(), CLASSES[probs.argmax()]), float(probs.max()))
                for passage, probs in own
            ]
            set_scored_spans(doc, self.name, scored)

    def pose(self, nlp: Language, docs: Iterable[Doc]) -> Iterator[Example]:
        """An Example for each sentence with links."""
        report = Report()
        yield from (Document(nlp, doc) for doc in link_sentences(nlp, docs, report))
        self._warn(report)

    def assess(self, examples: Iterable[Example]) -> Assessment:
        """Scores over links, each of which gets its sentence's class."""
        answers, reachable = [], 0.0
        for example in examples:
            found = CLASSES[int(np.argmax(_counts(example.predicted)))]
            counts = _counts(example.reference)
            answers += [Answer(c, found, n) for c, n in zip(CLASSES, counts, strict=True) if n]
            reachable += max(counts)
        scores = score_classes(answers)
        return assess_classes(scores | {"ceiling": reachable / (scores["gold"] or 1)})

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """For `spacy train` and `spacy evaluate`."""
        return {"tlink_c_accuracy": self.assess(examples).value}

    def _update(self, docs: list[Doc], examples: list[Example]) -> float:
        counts = [_counts(example.reference) for example in examples]
        passages = [(at, passage) for at, passage in self._passages(docs) if any(counts[at])]

        def loss(module: SentenceClassifier, rows: Rows) -> Tensor:
            targets = rows.vectors.new_tensor([counts[passages[at][0]] for at in rows.members])
            logits = module(rows.vectors, rows.mask)
            return functional.cross_entropy(logits, targets, reduction="sum")

        return self._minimize(docs, passages, loss)


def _counts(doc: Doc) -> list[float]:
    return [doc.cats.get(label, 0) for label in CLASSES]
