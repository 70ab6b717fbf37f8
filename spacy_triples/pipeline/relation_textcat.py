"""The `relation_textcat` component: which relations each passage states."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span
from torch import Tensor
from torch.nn import functional

from ..annotation.gold import PassageGold
from ..annotation.storage import RELATIONS, set_scored_spans
from ..layers.text_cnn import TextCnn
from ..models.head import Rows
from ._extractor import check_threshold
from ._head import Categories, Passages
from ._trainable import PassagePipe


class RelationTextcat(PassagePipe):
    """The first stage of the pair tagger. docs/methods.md describes the settings."""

    def __init__(self, *arguments: Any, threshold: float, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        check_threshold(threshold)
        self.threshold = threshold

    def predict(self, docs: Iterable[Doc]) -> list[list[Categories]]:
        """Classify the passages of Docs without changing them."""
        return self._categorize(list(docs), Tensor.sigmoid)

    def set_annotations(self, docs: Iterable[Doc], found: Iterable[list[Categories]]) -> None:
        """Write each relation's highest probability, and the passages that pass the threshold."""
        labels = self.labels
        for doc, own in zip(docs, found, strict=True):
            highest = np.max([np.zeros(len(labels)), *(probs for _, probs in own)], axis=0)
            doc.cats |= dict(zip(labels, highest.round(4).tolist(), strict=True))
            scored = [
                (Span(doc, *passage.extent(), labels[label]), float(probs[label]))
                for passage, probs in own
                for label in np.flatnonzero(probs >= self.threshold)
            ]
            set_scored_spans(doc, RELATIONS, scored)

    def _sizes(self) -> dict[str, int]:
        return {"labels": len(self.labels)}

    def _learn(self, docs: list[Doc], passages: Passages, golds: list[PassageGold]) -> float:
        known = [at for at, gold in enumerate(golds) if gold.has_triples]
        stated = [{relation for _, relation, _, _ in golds[at].triples} for at in known]
        labels = self.labels

        def loss(module: TextCnn, rows: Rows) -> Tensor:
            logits = module(rows.vectors, rows.mask)
            targets = rows.ints([[r in stated[at] for r in labels] for at in rows.members])
            return functional.binary_cross_entropy_with_logits(
                logits, targets.float(), reduction="sum"
            )

        return self._minimize(docs, [passages[at] for at in known], loss)
