"""What every component of ours with a torch head must get right."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import torch
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import logger
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..annotation.passages import Passage, Reading, split_passages
from ..decoding.table import Floats
from ..devices import using_device_of
from ..encoder.output import require_encoder_output
from ..errors import Report
from ..models.head import HeadInput, Rows

# Passages, each with the index of its Doc.
type Passages = list[tuple[int, Passage]]


class Categories(NamedTuple):
    """A passage, and the probability of each label in it."""

    passage: Passage
    probs: Floats


class HeadPipe(TrainablePipe):
    """Reads a Doc passage by passage. A subclass has `_update`, `predict` and `set_annotations`."""

    def __init__(self, vocab: Vocab, model: Model[HeadInput, Iterable], name: str) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.cfg: dict[str, Any] = {}
        self._reported: set[str] = set()

    @property
    def reading(self) -> Reading:
        """How it cuts a Doc into passages."""
        return Reading()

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
        validate_examples(examples, f"{self.name}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        docs = [example.predicted for example in examples]
        if not any(len(doc) for doc in docs):
            return losses
        set_dropout_rate(self.model, drop)
        losses[self.name] += self._update(docs, examples)
        if sgd:
            self.finish_update(sgd)
        return losses

    def _update(self, docs: list[Doc], examples: list[Example]) -> float:
        """Backpropagate, and return the loss."""
        raise NotImplementedError

    def _build(self, **sizes: int) -> None:
        """Create new weights. sizes: The torch module's arguments that depend on the labels."""
        sample: Any = [Doc(self.vocab, words=["sample"])]
        self.model.initialize(X=sample, Y=sizes)

    def _passages(self, docs: Sequence[Doc]) -> Passages:
        return [
            (at, own) for at, doc in enumerate(docs) for own in split_passages(doc, self.reading)
        ]

    def _predict[T](
        self, docs: list[Doc], passages: Passages, run: Callable[[Any, Rows], T]
    ) -> Iterable[T]:
        """The results of `run` on batches of the passages."""
        if not passages:
            return ()
        require_encoder_output(self.model, docs, self.name)
        with using_device_of(self.model):
            return self.model.predict(HeadInput(docs, passages, run))

    def _categorize(
        self, docs: list[Doc], to_probs: Callable[[torch.Tensor], torch.Tensor]
    ) -> list[list[Categories]]:
        """For a module that gives logits per passage, the passages of each Doc."""
        passages, probs = self._passages(docs), dict[int, Floats]()

        def classify(module: Any, rows: Rows) -> Iterable[tuple[int, Floats]]:
            own = to_probs(module(rows.vectors, rows.mask)).cpu().numpy()
            return zip(rows.members, own, strict=True)

        for batch in self._predict(docs, passages, classify):
            probs.update(batch)
        found: list[list[Categories]] = [[] for _ in docs]
        for index, (at, passage) in enumerate(passages):
            found[at].append(Categories(passage, probs[index]))
        return found

    def _minimize(
        self, docs: list[Doc], passages: Passages, loss: Callable[[Any, Rows], torch.Tensor]
    ) -> float:
        """Backpropagate the sum of the losses, averaged over the Docs. There may be no passage."""
        losses, backprop = self.model.begin_update(HeadInput(docs, passages, loss))
        backprop([(part, torch.full_like(part, 1 / len(docs))) for part in losses])
        return sum(float(part.detach()) for part in losses) / len(docs)

    def _warn(self, report: Report) -> None:
        """Name each kind of loss once: at initialization, or else when training first meets it."""
        for event, line in zip(report.counts, report.lines(), strict=True):
            if event not in self._reported:
                self._reported.add(event)
                logger.warning("%s: %s", self.name, line)
